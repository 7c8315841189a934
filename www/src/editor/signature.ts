// Signature help. It opens at `(` or `,`, and follows the cursor until that leaves the call.

import { StateEffect, StateField } from "@codemirror/state";
import { EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { element } from "../element";
import { prose } from "./dom";
import { cursorAt, hostOf, type Signature } from "./host";

const setSignature = StateEffect.define<Tooltip | null>();

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, changes, docChanged }) {
    const effect = effects.findLast((effect) => effect.is(setSignature));
    if (effect) return effect.value;
    return tooltip && docChanged ? { ...tooltip, pos: changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

function tooltipFor({ parts: [before, active, after], doc, index, count }: Signature, pos: number): Tooltip {
  const overloads = count > 1 ? element("span", "muted", `  ${index + 1} of ${count}`) : "";
  const label = element("pre", "", before, element("strong", "", active), after, overloads);
  return { pos, above: true, create: () => ({ dom: element("div", "explanation signature", label, prose(doc)) }) };
}

async function refresh(view: EditorView): Promise<void> {
  const { doc, selection } = view.state;
  const signature = await hostOf(view.state).signature(...cursorAt(view.state));
  if (view.state.doc === doc && view.state.selection.eq(selection)) {
    const tooltip = signature && view.hasFocus ? tooltipFor(signature, selection.main.head) : null;
    view.dispatch({ effects: setSignature.of(tooltip) });
  } else if (signature) {
    await refresh(view);
  }
}

function close(view: EditorView): boolean {
  if (view.state.field(shown)) view.dispatch({ effects: setSignature.of(null) });
  return false;
}

const follow = EditorView.updateListener.of(({ view, state, transactions, docChanged, selectionSet }) => {
  const { head } = state.selection.main;
  const opensCall = transactions.some((change) => change.isUserEvent("input")) && /[(,]/.test(state.sliceDoc(head - 1, head));
  // The host hears of the edit only after this listener has returned.
  if (opensCall || (state.field(shown) && (docChanged || selectionSet))) queueMicrotask(() => void refresh(view));
});

export const signatureHelp = [
  shown,
  follow,
  EditorView.focusChangeEffect.of((_, focusing) => (focusing ? null : setSignature.of(null))),
  keymap.of([
    { key: "Escape", run: close },
    { key: "Mod-Shift-Space", run: (view) => (void refresh(view), true) },
  ]),
];
