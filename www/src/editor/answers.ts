// Completion and hover.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { colouredCode, element, prose } from "./dom";
import { cursorAt, hostOf, offsets } from "./host";

/** A name that has begun, a member access, or an opening quote. */
const INVITES_COMPLETION = /(\b[A-Za-z_]\w*\.?|[)\]]\.|[=(,]\s*")$/;

/** Among equally good matches, names of the user's own come first and the language's long lists last. */
const BOOST: Record<string, number> = { Variable: 3, Member: 3, Buffer: 3, Key: 3, Value: 2, Function: 1, Keyword: -1 };

async function complete(request: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos } = request;
  const isUnwanted = () => !request.matchBefore(INVITES_COMPLETION) || syntaxTree(state).resolveInner(pos, -1).name === "comment";
  if (!request.explicit && isUnwanted()) return null;
  const answer = await hostOf(state).complete(...cursorAt(state, pos));
  return (
    answer && {
      from: Math.min(offsets(state.doc, answer.range).from, pos),
      validFor: /^\w*$/,
      options: answer.items.map(({ label, kind, detail, doc }) => ({
        label,
        detail,
        boost: BOOST[kind],
        type: kind.toLowerCase(),
        info: doc ? () => element("div", "explanation", prose(doc)) : undefined,
      })),
    }
  );
}

async function hover(view: EditorView, offset: number): Promise<Tooltip | null> {
  const { state } = view;
  const answer = await hostOf(state).hover(...cursorAt(state, offset));
  if (!answer || view.state.doc !== state.doc) return null;
  const { from, to } = offsets(state.doc, answer.range);
  const dom = element("div", "explanation", colouredCode(state, answer.code), prose(answer.doc));
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

export const answers = [autocompletion({ override: [complete], activateOnTypingDelay: 30 }), hoverTooltip(hover, { hideOnChange: true })];
