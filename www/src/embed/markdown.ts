// Keeps a live example in the place of each `dsp` code block, while a router or a framework changes the page.

import { type PageBlock, readBlocks } from "./blocks";
import { type Example, examplesOf } from "./examples";

/** The options of a block that are attributes of the element. */
const ATTRIBUTES = ["buffer", "conditions", "height", "layout", "open", "paused", "poster", "theme", "wipe"];

interface Shown {
  element: HTMLElement;
  /** Tells whether the example has changed, since a new element would lose the reader's edits. */
  key: string;
}

/** The generator's frame would show round the example's own, and its colours for code say nothing of the page's theme. */
const IN_SHADOW = new CSSStyleSheet();
IN_SHADOW.replaceSync(":host { background: none !important; box-shadow: none !important; color: inherit !important; } passlab-example { margin: 0; }");

const shown = new Map<HTMLElement, Shown>();
/** The blocks of hidden files, which leave the page while an example has them. */
let concealed = new Set<HTMLElement>();

function elementOf({ files, options }: Example<PageBlock>): HTMLElement {
  const element = document.createElement("passlab-example");
  for (const [name, value] of options) {
    if (ATTRIBUTES.includes(name)) element.setAttribute(name, value);
  }
  for (const option of ["hidden", "readonly"]) {
    const paths = [...files.values()].filter(({ options }) => options.has(option)).map(({ path }) => path);
    if (paths.length > 0) element.setAttribute(`${option}-files`, paths.join());
  }
  for (const { path, text } of files.values()) {
    const file = Object.assign(document.createElement("data"), { textContent: text });
    file.dataset.file = path;
    element.append(file);
  }
  return element;
}

/**
 * React and Vue must find the nodes that they made, but neither looks into a shadow root. A bare `pre` cannot have
 * one, and comes from the generators that have no framework.
 */
function show(outer: HTMLElement, element: HTMLElement): void {
  if (outer instanceof HTMLPreElement) {
    outer.before(element);
    outer.style.display = "none";
  } else {
    const shadow = outer.shadowRoot ?? outer.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [IN_SHADOW];
    shadow.replaceChildren(element);
  }
}

function restore(outer: HTMLElement, element: HTMLElement): void {
  element.remove();
  if (outer.shadowRoot) {
    outer.shadowRoot.adoptedStyleSheets = [];
    outer.shadowRoot.append(document.createElement("slot"));
  } else {
    outer.style.removeProperty("display");
  }
}

function conceal(blocks: Set<HTMLElement>): void {
  for (const outer of concealed) if (!blocks.has(outer)) outer.style.removeProperty("display");
  for (const outer of blocks) outer.style.display = "none";
  concealed = blocks;
}

function keyOf(example?: Example<PageBlock>): string {
  return JSON.stringify([...(example?.files.values() ?? [])].map(({ path, text, options }) => [path, text, [...options]]));
}

function update(): void {
  const examples = new Map(examplesOf(readBlocks()).map((example) => [example.block.outer, example]));
  for (const [outer, { element, key }] of shown) {
    if (key === keyOf(examples.get(outer))) continue;
    restore(outer, element);
    shown.delete(outer);
  }
  const files = [...examples.values()].flatMap(({ files }) => [...files.values()]);
  conceal(new Set(files.filter(({ block, options }) => options.has("hidden") && !examples.has(block.outer)).map(({ block }) => block.outer)));
  for (const [outer, example] of examples) {
    const known = shown.get(outer)?.element;
    // A bare block may have moved without its sibling.
    if (known && (outer.shadowRoot || known.nextSibling === outer)) continue;
    const element = known ?? elementOf(example);
    show(outer, element);
    shown.set(outer, { element, key: keyOf(example) });
  }
}

export function watchCodeBlocks(): void {
  let isDue = false;
  const observer = new MutationObserver(() => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      update();
    });
  });
  update();
  observer.observe(document.documentElement, { subtree: true, childList: true, characterData: true });
}
