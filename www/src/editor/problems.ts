// Squiggles and quick fixes.

import { type Diagnostic, forEachDiagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { element } from "../element";
import { prose } from "./dom";
import { changesOf, type Edit, offsets, type Range } from "./host";

export interface Problem {
  range: Range;
  severity: "error" | "warning" | "info";
  code: string;
  docs: string;
  message: string;
  help: string | null;
  fix: [title: string, edits: Edit[]] | null;
}

export function toDiagnostic(doc: Text, { range, severity, code, docs, message, help, fix }: Problem): Diagnostic {
  const renderMessage = () => {
    const link = Object.assign(element("a", "", code), { href: docs, target: "_blank" });
    const fact = prose(message);
    fact.append(" ", link);
    return element("div", "", fact, element("div", "muted", prose(help ?? "")));
  };
  const apply = (view: EditorView) => {
    // The edits fit only the text that was compiled.
    if (!fix || view.state.doc !== doc) return;
    view.dispatch({ changes: changesOf(doc, fix[1]) });
    view.focus();
  };
  const actions = fix ? [{ name: fix[0].replaceAll("`", ""), apply }] : [];
  return { ...offsets(doc, range), severity, message, renderMessage, actions };
}

/** Applies the fix that is nearest to the cursor on its line. */
export function quickFix(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const candidates: { distance: number; apply: () => void }[] = [];
  forEachDiagnostic(view.state, ({ actions }, from, to) => {
    const action = actions?.[0];
    if (action && from <= line.to && to >= line.from) {
      candidates.push({ distance: Math.max(from - head, head - to, 0), apply: () => action.apply(view, from, to) });
    }
  });
  candidates.sort((a, b) => a.distance - b.distance)[0]?.apply();
  return true;
}
