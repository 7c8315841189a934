// Long lines wrap, and their continuations hang under their own indentation.

import { countColumn, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const HANG = 4;
const DEEPEST = 24;

function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const indents = new RangeSetBuilder<Decoration>();
  for (let offset = viewport.from; offset <= viewport.to; ) {
    const line = state.doc.lineAt(offset);
    const columns = Math.min(countColumn(/^[ \t]*/.exec(line.text)![0], state.tabSize) + HANG, DEEPEST);
    indents.add(line.from, line.from, Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }));
    offset = line.to + 1;
  }
  return indents.finish();
}

export const wrapping = [EditorView.lineWrapping, EditorView.decorations.of(hangingIndents)];
