// The contents of tooltips. Whatever the compiler quotes from the user stays text.

import { language } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { highlightCode } from "@lezer/highlight";
import { element } from "../element";
import { highlighter } from "./language";

/** Sets what stands between backticks as code. */
export function prose(text: string): HTMLElement {
  return element("p", "", ...text.split(/`([^`]*)`/).map((piece, index) => (index % 2 ? element("code", "", piece) : piece)));
}

export function colouredCode(state: EditorState, code: string): HTMLElement {
  const block = element("pre", "");
  const tree = state.facet(language)!.parser.parse(code);
  highlightCode(code, tree, highlighter, (text, classes) => block.append(element("span", classes, text)), () => block.append("\n"));
  return block;
}
