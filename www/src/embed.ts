// The <passlab-example> element, for any site. docs/embedding.md describes it.
//
// It becomes an iframe of this script's origin, because a worker cannot be started from another one.

import { ATTRIBUTES, propertyOf, reflectAttributes, switchesOf } from "./embed/attributes";
import { watchCodeBlocks } from "./embed/markdown";
import { GREETING, type Theme, type ToFrame } from "./embed/messages";
import { fragmentOf } from "./embed/source";
import { PROBE_STYLE, ThemeProbe } from "./embed/theme";

const script = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const ROOT = new URL(".", (script as HTMLScriptElement).src).href;

const STYLE = `
  :host { display: block; container-type: inline-size; margin: 1em 0; }
  :host([hidden]) { display: none; }
  div { height: var(--height, 440px); overflow: hidden; border: 1px solid #8885; border-radius: 8px; }
  @container (width < 640px) { div { height: var(--height, 640px); } }
  :host([layout="picture"]) div { height: var(--height, min(440px, 62.5cqw + 37px)); }
  :host([layout="sliders"]) div { height: var(--height, 440px); }
  ${PROBE_STYLE}
  iframe, img { display: block; width: 100%; height: 100%; border: 0; object-fit: cover; }`;

/** Its children may still be on their way when an element is connected. */
const parsed = new Promise<void>((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => resolve());
  else resolve();
});

/** What the reader has done to an example. It outlasts the frame, which a browser loads again when it moves. */
interface Visit {
  fragment: string;
  /** Those of the frame that sent the project. */
  switches?: string;
  project?: unknown;
}

function heightOf(attribute: string | null): string | null {
  const pixels = Number(attribute?.replace(/px\s*$/i, ""));
  return pixels > 0 ? `${pixels}px` : null;
}

class PasslabExample extends HTMLElement {
  static readonly observedAttributes = [...ATTRIBUTES, "title"];

  private readonly box = document.createElement("div");
  private readonly observer = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.load();
    },
    { rootMargin: "200px" },
  );

  /** A router reuses an element for another page's example. */
  private readonly textObserver = new MutationObserver(() => this.restart());
  /** Counts the restarts, so that a load which one overtakes is dropped. */
  private starts = 0;
  private readonly probe = new ThemeProbe(() => this.sendTheme());
  private visit: Visit = { fragment: "" };
  private port?: MessagePort;

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(this.probe.element, this.box);
  }

  connectedCallback(): void {
    // A property that was set before this script had run hides the one of the class.
    for (const name of PasslabExample.observedAttributes.map(propertyOf).filter((name) => Object.hasOwn(this, name))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.textObserver.observe(this, { subtree: true, childList: true, characterData: true, attributeFilter: ["data-file"] });
    addEventListener("message", this.answerGreeting);
    this.restart();
  }

  /** With this, `moveBefore` keeps the iframe as it is. */
  connectedMoveCallback(): void {}

  disconnectedCallback(): void {
    this.starts++;
    this.observer.disconnect();
    this.textObserver.disconnect();
    removeEventListener("message", this.answerGreeting);
    this.box.replaceChildren();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "height") this.box.style.setProperty("--height", heightOf(value));
    else if (name === "title") this.box.querySelector("iframe")?.setAttribute("title", this.frameTitle());
    else if (name === "theme") this.sendTheme();
    else if (old !== value && this.isConnected) this.restart();
  }

  private restart(): void {
    this.starts++;
    const poster = this.posterAddress();
    const image = new Image();
    image.onerror = () => image.remove();
    this.box.replaceChildren(...(poster ? [Object.assign(image, { loading: "lazy", alt: "", src: poster })] : []));
    this.observer.disconnect();
    this.observer.observe(this);
  }

  private posterAddress(): string | undefined {
    const poster = this.getAttribute("poster");
    return poster && URL.canParse(poster, document.baseURI) ? new URL(poster, document.baseURI).href : undefined;
  }

  private frameTitle(): string {
    return this.title || "Passlab example";
  }

  private shownTheme(): Theme {
    const asked = this.getAttribute("theme");
    return asked === "light" || asked === "dark" ? asked : this.probe.theme;
  }

  private sendTheme(): void {
    if (!this.isConnected) return;
    // This is all that the frame has to go by until its script has arrived.
    this.box.style.colorScheme = this.shownTheme();
    this.port?.postMessage({ theme: this.shownTheme() } satisfies ToFrame);
  }

  private async load(): Promise<void> {
    this.observer.disconnect();
    const start = this.starts;
    await parsed;
    const fragment = await fragmentOf(this);
    if (start !== this.starts) return;
    if (this.visit.fragment !== fragment) this.visit = { fragment };
    const poster = this.posterAddress();
    const frame = Object.assign(document.createElement("iframe"), {
      title: this.frameTitle(),
      name: poster ? `poster:${poster}` : "",
      src: `${ROOT}?embed&theme=${this.shownTheme()}${switchesOf(this)}${fragment}`,
    });
    this.box.replaceChildren(frame);
  }

  private readonly answerGreeting = ({ data, origin, source, ports: [port] }: MessageEvent): void => {
    const frame = this.box.querySelector("iframe");
    if (data !== GREETING || !port || !frame || source !== frame.contentWindow || origin !== new URL(ROOT).origin) return;
    const [visit, switches] = [this.visit, switchesOf(this)];
    const earlier = visit.project === undefined ? undefined : { project: visit.project, withView: visit.switches === switches };
    this.port?.close();
    this.port = port;
    port.onmessage = ({ data }: MessageEvent<unknown>) => Object.assign(visit, { switches, project: data });
    port.postMessage({ theme: this.shownTheme(), earlier } satisfies ToFrame);
  };
}

reflectAttributes(PasslabExample.prototype);

if (!customElements.get("passlab-example")) {
  customElements.define("passlab-example", PasslabExample);
  if (script?.getAttribute("data-markdown") !== "off") void parsed.then(watchCodeBlocks);
}
