// The <passlab-example> element, for any site. docs/embedding.md describes it.
//
// It becomes an iframe of this script's origin, because a worker cannot be started from another one.

import { DEFAULT_FILE } from "./embed/examples";
import { watchCodeBlocks } from "./embed/markdown";

const script = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const ROOT = new URL(".", (script as HTMLScriptElement).src).href;

const STYLE = `
  :host { display: block; container-type: inline-size; margin: 1em 0; }
  :host([hidden]) { display: none; }
  div { height: var(--height, 440px); overflow: hidden; border: 1px solid #8885; border-radius: 8px; }
  @container (width < 640px) { div { height: var(--height, 640px); } }
  iframe, img { display: block; width: 100%; height: 100%; border: 0; object-fit: cover; }`;

/** Removes the blank lines round the text, and the indentation that the surrounding HTML gave it. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n/, "").trimEnd().split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const common = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(common)).join("\n") + "\n";
}

/** The fragment of a version 1 link. */
async function pack(files: Record<string, string>, open: string): Promise<string> {
  const json = new Blob([JSON.stringify({ files, open })]).stream();
  const bytes = new Uint8Array(await new Response(json.pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Its children may still be on their way when an element is connected. */
const parsed = new Promise<void>((resolve) => {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => resolve());
  else resolve();
});

const TEXT_ATTRIBUTES = ["src", "example", "file", "open", "poster", "height", "conditions"] satisfies (keyof PasslabExampleElement)[];

class PasslabExample extends HTMLElement {
  static readonly observedAttributes = [...TEXT_ATTRIBUTES, "paused", "title"];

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

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(this.box);
  }

  connectedCallback(): void {
    // A property that was set before this script had run hides the one of the class.
    for (const name of PasslabExample.observedAttributes.filter((name) => Object.hasOwn(this, name))) {
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.textObserver.observe(this, { subtree: true, childList: true, characterData: true });
    this.restart();
  }

  /** With this, `moveBefore` keeps the iframe as it is. */
  connectedMoveCallback(): void {}

  disconnectedCallback(): void {
    this.starts++;
    this.observer.disconnect();
    this.textObserver.disconnect();
    this.box.replaceChildren();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "height") this.box.style.setProperty("--height", Number(value) > 0 ? `${Number(value)}px` : null);
    else if (name === "title") this.box.querySelector("iframe")?.setAttribute("title", this.frameTitle());
    else if (old !== value && this.isConnected) this.restart();
  }

  private restart(): void {
    this.starts++;
    const poster = this.posterAddress();
    this.box.replaceChildren(...(poster ? [Object.assign(new Image(), { loading: "lazy", alt: "", src: poster })] : []));
    this.observer.disconnect();
    this.observer.observe(this);
  }

  private posterAddress(): string | undefined {
    const poster = this.getAttribute("poster");
    return poster ? new URL(poster, document.baseURI).href : undefined;
  }

  private frameTitle(): string {
    return this.title || "Passlab example";
  }

  private async load(): Promise<void> {
    this.observer.disconnect();
    const start = this.starts;
    await parsed;
    const poster = this.posterAddress();
    const frame = Object.assign(document.createElement("iframe"), {
      title: this.frameTitle(),
      name: poster ? `poster:${poster}` : "",
      src: `${ROOT}?${this.switches()}${await this.fragment()}`,
    });
    if (start === this.starts) this.box.replaceChildren(frame);
  }

  private switches(): string {
    const switches = ["embed"];
    if (this.hasAttribute("paused")) switches.push("paused");
    const conditions = this.getAttribute("conditions");
    if (conditions !== null) switches.push(`conditions=${encodeURIComponent(conditions.replaceAll(/\s+/g, ","))}`);
    return switches.join("&");
  }

  /** Only the fragment of a link is used, so the iframe is always of our own origin. */
  private async fragment(): Promise<string> {
    const example = this.getAttribute("example");
    if (example) return `#example=${encodeURIComponent(example)}`;
    const link = this.getAttribute("src") ?? /^\S*#v\d+=\S*$/.exec(this.textContent.trim())?.[0];
    if (link !== undefined) return `#${link.slice(link.indexOf("#") + 1) || "v1="}`;
    const children = [...this.querySelectorAll<HTMLElement>("[data-file]")];
    const sources = children.map((child) => [child.dataset.file!, child.textContent] as const);
    const [first = [this.getAttribute("file") ?? DEFAULT_FILE, this.textContent] as const, ...rest] = sources;
    const files = Object.fromEntries([first, ...rest].map(([path, text]) => [path, dedent(text)]));
    return pack(files, this.getAttribute("open") ?? first[0]);
  }
}

// React and Vue set a property where an element has one, so each attribute has a property that reflects it.
for (const name of TEXT_ATTRIBUTES) {
  Object.defineProperty(PasslabExample.prototype, name, {
    get(this: HTMLElement) {
      return this.getAttribute(name);
    },
    set(this: HTMLElement, value?: string | number | null) {
      if (value === null || value === undefined) this.removeAttribute(name);
      else this.setAttribute(name, String(value));
    },
  });
}
Object.defineProperty(PasslabExample.prototype, "paused", {
  get(this: HTMLElement) {
    return this.hasAttribute("paused");
  },
  // A template that writes the bare attribute passes an empty text.
  set(this: HTMLElement, value: unknown) {
    this.toggleAttribute("paused", value === "" || Boolean(value));
  },
});

if (!customElements.get("passlab-example")) {
  customElements.define("passlab-example", PasslabExample);
  if (script?.getAttribute("data-markdown") !== "off") void parsed.then(watchCodeBlocks);
}
