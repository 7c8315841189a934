// Reads code blocks from the HTML that documentation generators make.

import type { Block } from "./examples";

export interface PageBlock extends Block {
  /** All of the block, with the buttons and the frame that a generator put round its code. */
  outer: HTMLElement;
}

/** Docusaurus has an element for each line, and no newlines between them. */
function textOf(code: Element): string {
  const lines = [...code.querySelectorAll(".token-line")].map((line) => line.textContent.replace(/\n$/, ""));
  return `${(lines.length > 0 ? lines.join("\n") : code.textContent).trimEnd()}\n`;
}

function blockOf(code: Element): PageBlock {
  const pre = code.parentElement!;
  const outer = pre.closest<HTMLElement>('div[class^="language-"], div[class*=" language-"], div.highlight') ?? pre;
  const classes = [code, pre, outer].flatMap((element) => [...element.classList]);
  const language = classes.find((name) => name.startsWith("language-"))?.slice("language-".length) ?? "";
  // mdBook makes classes of a fence's words, and also splits them at commas.
  const conditions = /(?:^| )(conditions(?:=\S*(?: (?:padded|offset|garbage)\b)*)?)(?: |$)/.exec(code.className)?.[1];
  return { outer, language, fenceWords: conditions ? [conditions.replaceAll(" ", ",")] : [], text: textOf(code) };
}

export function readBlocks(): PageBlock[] {
  return [...document.querySelectorAll("pre > code")].map(blockOf);
}
