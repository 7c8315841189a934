// The Rust side of the editor (`app/playground/src/editor`), and the positions that it speaks in.

import { type EditorState, Facet, type Text } from "@codemirror/state";

/** Both count from 1; columns count UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  from: Position;
  to: Position;
}

export interface Edit {
  range: Range;
  text: string;
}

export interface Signature {
  /** The label before the active parameter, that parameter, and the rest. */
  parts: [string, string, string];
  doc: string;
  index: number;
  count: number;
}

/** A reference or a symbol. */
export interface Place {
  path: string;
  range: Range;
  /** The text before the name, the name, and the text after it. */
  parts: [string, string, string];
  /** How many other symbols enclose it. */
  depth: number;
}

type Cursor = [path: string, line: number, column: number];
type Question<T> = (...cursor: Cursor) => Promise<T | null>;

export interface Host {
  changed(path: string, text: string, continuesUndoStep: boolean): void;
  isReadOnly(path: string): boolean;
  selected(...range: [...Cursor, toLine: number, toColumn: number]): void;
  complete: Question<{ range: Range; items: { label: string; kind: string; detail: string; doc: string }[] }>;
  hover: Question<{ range: Range; code: string; doc: string }>;
  signature: Question<Signature>;
  goToDefinition(...cursor: Cursor): void;
  references: Question<Place[]>;
  symbols(path: string): Promise<Place[] | null>;
  reveal(...range: [...Cursor, toLine: number, toColumn: number]): void;
  rename(...rename: [...Cursor, endColumn: number, name: string]): void;
  format(path: string): void;
  fixAll(path: string): void;
  watch(): void;
  save(): void;
}

/** The file that a state holds, and who to ask about it. */
export const context = Facet.define<{ host: Host; path: string }, { host: Host; path: string }>({
  combine: (values) => values[0]!,
});

export const hostOf = (state: EditorState) => state.facet(context).host;

export function lineAndColumn(doc: Text, offset: number): [number, number] {
  const line = doc.lineAt(offset);
  return [line.number, offset - line.from + 1];
}

export function cursorAt(state: EditorState, offset = state.selection.main.head): Cursor {
  return [state.facet(context).path, ...lineAndColumn(state.doc, offset)];
}

export function offsets(doc: Text, range: Range): { from: number; to: number } {
  const offset = ({ line, column }: Position) => {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return Math.min(from + column - 1, to);
  };
  return { from: offset(range.from), to: offset(range.to) };
}

export function changesOf(doc: Text, edits: Edit[]): { from: number; to: number; insert: string }[] {
  return edits.map(({ range, text }) => ({ ...offsets(doc, range), insert: text }));
}
