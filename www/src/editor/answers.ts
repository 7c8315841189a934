// Completion and hover.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  completionKeymap,
  type CompletionResult,
  currentCompletions,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { element } from "../element";
import { colouredCode, prose } from "./dom";
import { cursorAt, hostOf, offsets } from "./host";

/** A name that has begun, a member access, or an opening quote. */
const INVITES_COMPLETION = /(\b[A-Za-z_]\w*\.?|[)\]]\.|[=(,]\s*")$/;

/** Among equally good matches, names of the user's own come first and the language's long lists last. */
const BOOST: Record<string, number> = { Variable: 3, Member: 3, Buffer: 3, Key: 3, Value: 2, Function: 1, Keyword: -1 };

interface Option extends Completion {
  /** The list was opened with Ctrl+Space, not by typing. */
  wasAskedFor?: boolean;
}

async function complete(request: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos } = request;
  const isUnwanted = () => !request.matchBefore(INVITES_COMPLETION) || syntaxTree(state).resolveInner(pos, -1).name === "comment";
  if (!request.explicit && isUnwanted()) return null;
  const answer = await hostOf(state).complete(...cursorAt(state, pos));
  return (
    answer && {
      from: Math.min(offsets(state.doc, answer.range).from, pos),
      validFor: /^\w*$/,
      options: answer.items.map(({ label, kind, detail, doc }): Option => ({
        label,
        detail,
        wasAskedFor: request.explicit,
        boost: BOOST[kind],
        type: kind.toLowerCase(),
        info: doc ? () => element("div", "explanation", prose(doc)) : undefined,
      })),
    }
  );
}

/** Enter also means a new line. It takes an item that the user asked for or moved to, or that ends a half-typed word. */
function acceptIfWanted(view: EditorView): boolean {
  const { state } = view;
  const [options, index] = [currentCompletions(state) as readonly Option[], selectedCompletionIndex(state)];
  const chosen = index === null ? undefined : options[index];
  if (!chosen) return false;
  const { head } = state.selection.main;
  const line = state.sliceDoc(state.doc.lineAt(head).from, head);
  const typed = /\w*$/.exec(line.slice(-256))![0];
  const isHalfTyped = typed !== "" && chosen.label.startsWith(typed) && options.every(({ label }) => label !== typed) && !/^\s*#/.test(line);
  const isWanted = chosen.label !== typed && (chosen.wasAskedFor === true || index !== 0 || isHalfTyped);
  return isWanted && acceptCompletion(view);
}

async function hover(view: EditorView, offset: number): Promise<Tooltip | null> {
  const { state } = view;
  const answer = await hostOf(state).hover(...cursorAt(state, offset));
  if (!answer || view.state.doc !== state.doc) return null;
  const { from, to } = offsets(state.doc, answer.range);
  const dom = element("div", "explanation", colouredCode(state, answer.code), prose(answer.doc));
  return { pos: from, end: to, above: true, create: () => ({ dom }) };
}

export const answers = [
  autocompletion({ override: [complete], activateOnTypingDelay: 30, defaultKeymap: false }),
  Prec.highest(keymap.of(completionKeymap.map((binding) => (binding.key === "Enter" ? { ...binding, run: acceptIfWanted } : binding)))),
  hoverTooltip(hover, { hideOnChange: true }),
];
