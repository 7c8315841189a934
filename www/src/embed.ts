// The <passlab-example> element, for any site. docs/embedding.md describes it.
//
// It becomes an iframe of this script's origin, because a worker cannot be started from another one.

const script = document.currentScript ?? document.querySelector('script[src$="embed.js"]');
const ROOT = new URL(".", (script as HTMLScriptElement).src).href;
const DEFAULT_FILE = "CP_Example.dsp";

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

class PasslabExample extends HTMLElement {
  private readonly box = document.createElement("div");
  private readonly observer = new IntersectionObserver(
    (entries) => {
      if (entries.some((entry) => entry.isIntersecting)) void this.load();
    },
    { rootMargin: "200px" },
  );

  constructor() {
    super();
    const style = new CSSStyleSheet();
    style.replaceSync(STYLE);
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [style];
    shadow.append(this.box);
  }

  connectedCallback(): void {
    const height = Number(this.getAttribute("height"));
    if (height > 0) this.box.style.setProperty("--height", `${height}px`);
    const poster = this.poster();
    if (poster) this.box.replaceChildren(Object.assign(new Image(), { loading: "lazy", alt: "", src: poster }));
    this.observer.observe(this);
  }

  disconnectedCallback(): void {
    this.observer.disconnect();
    this.box.replaceChildren();
  }

  private poster(): string | undefined {
    const poster = this.getAttribute("poster");
    return poster ? new URL(poster, document.baseURI).href : undefined;
  }

  private async load(): Promise<void> {
    this.observer.disconnect();
    await parsed;
    const poster = this.poster();
    const frame = Object.assign(document.createElement("iframe"), {
      title: this.title || "Passlab example",
      name: poster ? `poster:${poster}` : "",
      src: `${ROOT}?${this.switches()}${await this.fragment()}`,
    });
    this.box.replaceChildren(frame);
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

if (!customElements.get("passlab-example")) customElements.define("passlab-example", PasslabExample);
