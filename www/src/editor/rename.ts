// The bar that asks for a symbol's new name. It belongs to one file, and follows its word while that file is edited.

import { StateEffect, StateField } from "@codemirror/state";
import { type EditorView, getPanel, type Panel, showPanel } from "@codemirror/view";
import { element } from "../element";
import { cursorAt, hostOf, lineAndColumn } from "./host";

interface Word {
  from: number;
  to: number;
}

const setWord = StateEffect.define<Word | null>();

const renamed = StateField.define<Word | null>({
  create: () => null,
  update(word, { effects, changes }) {
    const effect = effects.findLast((effect) => effect.is(setWord));
    if (effect) return effect.value;
    const moved = word && { from: changes.mapPos(word.from, 1), to: changes.mapPos(word.to, -1) };
    return moved && moved.from < moved.to ? moved : null;
  },
  provide: (field) => showPanel.from(field, (word) => word && createBar),
});

function createBar(view: EditorView): Panel {
  const word = () => view.state.field(renamed)!;
  const oldName = () => view.state.sliceDoc(word().from, word().to);
  const input = Object.assign(element("input", "cm-textfield"), { value: oldName(), spellcheck: false });
  const close = () => {
    view.dispatch({ effects: setWord.of(null) });
    view.focus();
  };
  const cancel = Object.assign(element("button", "cm-button", "Cancel"), { type: "button", onclick: close });
  const form = element("form", "cm-dialog", element("label", "", "Rename to ", input), " ", element("button", "cm-button", "Rename"), " ", cancel);
  form.onkeydown = (event) => void (event.key === "Escape" && close());
  form.onsubmit = (event) => {
    event.preventDefault();
    const [{ state }, { from, to }, name] = [view, word(), input.value.trim()];
    if (name && name !== oldName()) hostOf(state).rename(...cursorAt(state, from), lineAndColumn(state.doc, to)[1], name);
    close();
  };
  return { dom: form, top: true };
}

export function openRenameBar(view: EditorView): boolean {
  const word = view.state.wordAt(view.state.selection.main.head);
  if (!word) return true;
  // A bar that is open has another word's name in it.
  view.dispatch({ effects: setWord.of(null) });
  view.dispatch({ effects: setWord.of({ from: word.from, to: word.to }) });
  const input = getPanel(view, createBar)?.dom.querySelector("input");
  input?.focus();
  input?.select();
  return true;
}

export const renameBar = renamed;
