// Notes on whole lines: a class, and something to show after the code. The debugger puts a pixel's values there.

import { type EditorState, StateEffect, StateField, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

export interface LineNote {
  /** Counts from 1. */
  line: number;
  className?: string;
  /** It is called only for lines that are in sight. */
  render?: () => HTMLElement;
}

/** Gives a file's notes, or nothing if they are for an older text. Those that it has then move along with the edits. */
export type Annotator = (path: string) => LineNote[] | undefined;

class NoteWidget extends WidgetType {
  constructor(readonly toDOM: () => HTMLElement) {
    super();
  }
}

const replaceNotes = StateEffect.define<DecorationSet>();

export const lineNotes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (notes, { changes, effects }) => effects.find((effect) => effect.is(replaceNotes))?.value ?? notes.map(changes),
  provide: (field) => EditorView.decorations.compute([field, "selection"], (state) => besideSelection(state, state.field(field))),
});

/** Typing over a selection makes Chromium rebuild its line, and it breaks one that has a widget in two. */
function besideSelection({ doc, selection }: EditorState, notes: DecorationSet): DecorationSet {
  const lines = selection.ranges.filter((range) => !range.empty).map(({ from, to }) => [doc.lineAt(from).from, doc.lineAt(to).to] as const);
  const isKept = (at: number, _: number, note: Decoration) => !(note.spec as { widget?: unknown }).widget || lines.every(([from, to]) => at < from || at > to);
  return lines.length ? notes.update({ filter: isKept }) : notes;
}

export function setNotes({ doc }: EditorState, notes: LineNote[]): TransactionSpec {
  const decorations = notes.filter(({ line }) => line >= 1 && line <= doc.lines).flatMap(({ line, className, render }) => [
    ...(className ? [Decoration.line({ class: className }).range(doc.line(line).from)] : []),
    ...(render ? [Decoration.widget({ widget: new NoteWidget(render), side: 1 }).range(doc.line(line).to)] : []),
  ]);
  return { effects: replaceNotes.of(Decoration.set(decorations, true)) };
}
