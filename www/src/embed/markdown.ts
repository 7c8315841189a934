// Keeps a live example in the place of each `dsp` code block, while a router or a framework changes the page.

import { type PageBlock, readBlocks } from "./blocks";
import { type Example, examplesOf } from "./examples";

/** The options of a block that are attributes of the element. */
const ATTRIBUTES = ["conditions", "height", "open", "paused", "poster"];

interface Shown {
  element: HTMLElement;
  /** Tells whether the example has changed, since a new element would lose the reader's edits. */
  key: string;
}

/** The generator's frame would show round the example's own. */
const IN_SHADOW = new CSSStyleSheet();
IN_SHADOW.replaceSync(":host { background: none !important; box-shadow: none !important; } passlab-example { margin: 0; }");

const shown = new Map<HTMLElement, Shown>();

function elementOf({ files, options }: Example<PageBlock>): HTMLElement {
  const element = document.createElement("passlab-example");
  for (const [name, value] of options) {
    if (ATTRIBUTES.includes(name)) element.setAttribute(name, value);
  }
  for (const [path, text] of files) {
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

function update(): void {
  const examples = new Map(examplesOf(readBlocks()).map((example) => [example.block.outer, example]));
  const keyOf = (example?: Example<PageBlock>) => JSON.stringify(example && [[...example.files], [...example.options]]);
  for (const [outer, { element, key }] of shown) {
    if (key === keyOf(examples.get(outer))) continue;
    restore(outer, element);
    shown.delete(outer);
  }
  for (const [outer, example] of examples) {
    if (shown.has(outer)) continue;
    const element = elementOf(example);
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
