// The project that an element names or holds, as the fragment of an address.

import { DEFAULT_FILE } from "./examples";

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

/** Only the fragment of a link is used, so the iframe is always of our own origin. */
export async function fragmentOf(element: HTMLElement): Promise<string> {
  const example = element.getAttribute("example");
  if (example) return `#example=${encodeURIComponent(example)}`;
  const link = element.getAttribute("src")?.trim() || /^\S*#v\d+=\S*$/.exec(element.textContent.trim())?.[0];
  if (link !== undefined) return `#${link.slice(link.indexOf("#") + 1) || "v1="}`;
  const children = [...element.querySelectorAll<HTMLElement>("[data-file]")];
  const sources = children.map((child) => [child.dataset.file!, child.textContent] as const);
  const [first = [element.getAttribute("file") || DEFAULT_FILE, element.textContent] as const, ...rest] = sources;
  return pack(Object.fromEntries([first, ...rest].map(([path, text]) => [path, dedent(text)])), first[0]);
}
