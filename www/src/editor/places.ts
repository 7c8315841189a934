// The list of a name's references, or of a file's symbols. Typing narrows it, the arrows choose and Enter goes there.

import { StateEffect, StateField } from "@codemirror/state";
import { type EditorView, type Panel, type PanelConstructor, showPanel } from "@codemirror/view";
import { element } from "../element";
import { context, cursorAt, hostOf, type Place } from "./host";

type Kind = "references" | "symbols";

/** No more rows than these, around the chosen one, are in the page at once. */
const ROWS = 200;
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };

const setList = StateEffect.define<PanelConstructor | null>();

/** An edit closes the list, since it may move every place. */
export const placeList = StateField.define<PanelConstructor | null>({
  create: () => null,
  update(list, { effects, docChanged }) {
    const effect = effects.findLast((effect) => effect.is(setList));
    if (effect) return effect.value;
    return docChanged ? null : list;
  },
  provide: (field) => showPanel.from(field),
});

export function listReferences(view: EditorView): void {
  void open(view, "references", hostOf(view.state).references(...cursorAt(view.state)));
}

export function listSymbols(view: EditorView): void {
  void open(view, "symbols", hostOf(view.state).symbols(view.state.facet(context).path));
}

async function open(view: EditorView, kind: Kind, answer: Promise<Place[] | null>): Promise<void> {
  const { doc } = view.state;
  const places = await answer;
  if (places && view.state.doc === doc) view.dispatch({ effects: setList.of(() => createList(view, kind, places)) });
}

function createRow(kind: Kind, { path, range, parts: [before, name, after], depth }: Place): HTMLElement {
  const where = kind === "references" ? `${path}:${range.from.line}` : `${range.from.line}`;
  const text = element("code", "", before, element("strong", "", name), kind === "symbols" ? element("span", "muted", ` ${after}`) : after);
  text.style.paddingLeft = `${2 * depth}ch`;
  return Object.assign(element("li", "", text, element("span", "muted", where)), { role: "option" });
}

/** The index of the last place that starts at or before the cursor, or else 0. */
function indexAtCursor(view: EditorView, places: Place[]): number {
  const [file, line, column] = cursorAt(view.state, view.state.selection.main.from);
  const isBefore = ({ path, range: { from } }: Place) => path === file && (from.line - line || from.column - column) <= 0;
  return Math.max(0, places.findLastIndex(isBefore));
}

function createList(view: EditorView, kind: Kind, places: Place[]): Panel {
  const title = kind === "references" ? `References to ${places[0]!.parts[1]}` : "Go to symbol";
  const input = Object.assign(element("input", "cm-textfield"), { role: "combobox", ariaExpanded: "true", placeholder: "Filter", spellcheck: false });
  const list = Object.assign(element("ul", ""), { id: "places", role: "listbox", ariaLabel: title, tabIndex: -1 });
  const count = Object.assign(element("span", "muted"), { role: "status" });
  const dom = element("div", "places", element("header", "", element("label", "", `${title} `, input), count), list);
  input.setAttribute("aria-controls", list.id);
  let [matches, chosen] = [places, indexAtCursor(view, places)];

  const close = () => view.dispatch({ effects: setList.of(null) });
  const leave = (place?: Place) => {
    close();
    view.focus();
    if (place) hostOf(view.state).reveal(place.path, place.range.from.line, place.range.from.column, place.range.to.line, place.range.to.column);
  };
  const draw = () => {
    const first = Math.max(0, Math.min(chosen - ROWS / 2, matches.length - ROWS));
    const rows = matches.slice(first, first + ROWS).map((place, index) =>
      Object.assign(createRow(kind, place), { id: `place-${first + index}`, ariaSelected: `${first + index === chosen}`, onclick: () => leave(place) }),
    );
    list.replaceChildren(...rows);
    count.textContent = matches.length > 0 ? `${chosen + 1} of ${matches.length}` : "Nothing matches";
    input.setAttribute("aria-activedescendant", rows[chosen - first]?.id ?? "");
    rows[chosen - first]?.scrollIntoView({ block: "nearest" });
  };

  input.oninput = () => {
    const typed = input.value.trim().toLowerCase();
    const searched = ({ path, parts }: Place) => (kind === "symbols" ? parts[1] : `${parts.join("")} ${path}`).toLowerCase();
    matches = places.filter((place) => searched(place).includes(typed));
    chosen = Math.max(0, matches.findIndex((place) => searched(place).startsWith(typed)));
    draw();
  };
  input.onkeydown = (event) => {
    const step = STEPS[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || event.key === "Escape")) return;
    event.preventDefault();
    if (event.key === "Escape") return leave();
    if (matches.length === 0) return;
    if (!step) return leave(matches[chosen]);
    // An arrow goes round at either end; a page stops there.
    chosen = Math.abs(step) === 1 ? (chosen + step + matches.length) % matches.length : Math.max(0, Math.min(chosen + step, matches.length - 1));
    draw();
  };
  // The focus stays in the field, and the list closes once it leaves. That may happen during an update of the view.
  dom.onmousedown = (event) => void (event.target !== input && event.preventDefault());
  input.onblur = () => queueMicrotask(() => void (dom.isConnected && close()));

  const mount = () => {
    draw();
    input.focus();
  };
  return { dom, top: true, mount };
}
