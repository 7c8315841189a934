// The text area that stands in for CodeMirror until that has been downloaded.

import { PAUSE_MS } from "./editor/undo-steps";
import { element } from "./element";

/** Offsets count UTF-16 units, and each line ending as one. */
export interface PlainPlace {
  anchor: number;
  head: number;
  scrollTop: number;
  hasFocus: boolean;
}

const area = Object.assign(element("textarea", "plain-code"), { hidden: true, spellcheck: false, autocapitalize: "off", autocomplete: "off" });
let shownPath = "";
let lastKey = -Infinity;
let composition: Promise<unknown> | undefined;
let place: PlainPlace | undefined;

export function plainCode(changed: (path: string, text: string, continuesUndoStep: boolean) => void): HTMLElement {
  area.addEventListener("input", (event) => {
    const { inputType, isComposing } = event as InputEvent;
    const isKey = !/Paste|Cut|Drop|Drag/.test(inputType);
    const continues = isKey && ((isComposing && lastKey > 0) || performance.now() - lastKey < PAUSE_MS);
    lastKey = isKey ? performance.now() : -Infinity;
    changed(shownPath, area.value, continues);
  });
  area.addEventListener("compositionstart", () => {
    composition = new Promise((resolve) => ["compositionend", "blur"].forEach((type) => area.addEventListener(type, resolve, { once: true })));
  });
  return area;
}

/** Without a `text`, no text file is open. After a change from elsewhere, such as Undo, the cursor goes to where that starts. */
export function showPlainCode(path: string, text: string | undefined, readOnly: boolean): void {
  const [before, after] = [path === shownPath ? area.value : "", text?.replace(/\r\n?/g, "\n") ?? ""];
  shownPath = path;
  Object.assign(area, { readOnly, hidden: text === undefined, ariaLabel: `Source of ${path}` });
  if (area.value === after) return;
  let from = 0;
  while (from < after.length && before[from] === after[from]) from++;
  area.value = after;
  area.setSelectionRange(from, from);
  lastKey = -Infinity;
}

/** It waits for a word that an input method is still composing. */
export async function leavePlainCode(): Promise<void> {
  await composition;
  const { selectionStart: start, selectionEnd: end, scrollTop } = area;
  const [anchor, head] = area.selectionDirection === "backward" ? [end, start] : [start, end];
  place = { anchor, head, scrollTop, hasFocus: document.activeElement === area };
}

export const plainPlace = (): PlainPlace | undefined => place;
