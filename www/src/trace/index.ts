// The Trace panel. The page fetches this module once a pin is likely.

import type { CodeEditor } from "../editor/editor";
import { element } from "../element";
import { button, iconButton, section, slider } from "./dom";
import { findings, heading, history, placeText, readView, summary } from "./findings";
import { type Host, Kind, type State, type TraceRecord } from "./host";
import { Loops } from "./loop";
import { notesFor } from "./notes";
import { Steps } from "./steps";
import { tree } from "./values";

type Move = (steps: Steps, step: number) => number;

/** Each has a label, a key, an icon and the step that it leads to. */
const MOVES: [string, string, string, Move][] = [
  ["Back over", "ArrowUp", "M8 13V3M4 7l4-4 4 4", (steps, step) => steps.over(step, -1)],
  ["Step over", "ArrowDown", "M8 3v10M4 9l4 4 4-4", (steps, step) => steps.over(step, 1)],
  ["Back into", "ArrowLeft", "M13 12V6H3M6.5 2.5L3 6l3.5 3.5", (_, step) => step - 1],
  ["Step into", "ArrowRight", "M3 4v6h10M9.5 6.5L13 10l-3.5 3.5", (_, step) => step + 1],
  ["Step out", "End", "M13 4v6H3M6.5 6.5L3 10l3.5 3.5", (steps, step) => steps.out(step)],
];

export class Tracer {
  private trace?: { steps: Steps; record: TraceRecord };
  /** The steps of the last trace, also while there is none, so that the user's place outlasts an edit. */
  private earlier?: Steps;
  private step = 0;
  private shownHeading = "";
  private readonly opened = new Set<string>();
  private readonly heading = element("span", "place");
  private readonly position = slider("Step", (step) => this.go(step));
  private readonly moves = element("span", "moves", ...MOVES.map(([label, key, icon, move]) => iconButton(label, key, icon, () => this.move(move))), this.position);
  private readonly notice = Object.assign(element("p", "muted notice"), { role: "status" });
  private readonly findings = element("div", "findings");
  private readonly present = Object.assign(element("div", "present-step"), { role: "group", ariaLabel: "Present step" });
  private readonly history = element("div", "rows");
  private readonly summary = element("p", "muted");
  private readonly variables = element("div", "");
  private readonly stack = element("div", "rows");
  private readonly calls = section("Call stack", this.stack);
  private readonly loops = new Loops();
  private readonly details = element("div", "details", this.present, this.loops.dom, section("Variables", this.variables));

  constructor(
    dom: HTMLElement,
    private readonly host: Host,
    private readonly editor: CodeEditor,
  ) {
    const side = element("div", "side", this.calls, section("Pixel history", this.history), this.summary);
    const body = element("div", "panel-scroll", this.notice, this.findings, element("div", "columns", this.details, side));
    dom.append(element("div", "panel-head", this.heading, this.moves), Object.assign(body, { tabIndex: 0, role: "group", ariaLabel: "Trace" }));
    dom.onkeydown = (event) => {
      const move = MOVES.find(([, key]) => key === event.key)?.[3];
      if (!move || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      this.move(move);
      // The control that had the focus may be gone.
      if (!dom.contains(document.activeElement)) body.focus();
    };
  }

  /** Without a `record`, the last one stays. */
  show(state: State | null, record?: TraceRecord | null): void {
    const place = JSON.stringify([state?.buffer, state?.texel, state?.thread]);
    if (place !== this.shownHeading) this.heading.replaceChildren(...(state ? heading(state, this.host) : []));
    this.shownHeading = place;
    this.history.replaceChildren(...(state ? history(state, this.host) : []));
    this.notice.textContent = state?.notice ? `${state.notice[0]!.toUpperCase()}${state.notice.slice(1)}.` : "";
    if (!state) this.earlier = undefined;
    if (record !== undefined) this.replaceTrace(record);
  }

  private replaceTrace(record: TraceRecord | null): void {
    const [old, earlier, wanted] = [this.trace, this.earlier, this.host.wantedStep()];
    const steps = record && new Steps(...record.outline());
    this.trace = steps?.length ? { steps, record: record! } : undefined;
    this.moves.hidden = this.details.hidden = this.calls.hidden = !this.trace;
    this.findings.replaceChildren(...(steps ? findings(steps, record, this.host, (step) => this.go(step)) : []));
    this.summary.textContent = steps ? summary(steps) : "";
    if (!steps?.length) {
      this.editor.annotate(() => []);
    } else if (earlier && wanted === this.step) {
      this.go(steps.like(earlier, wanted), false);
    } else {
      this.go(wanted ?? steps.outline.firstNonFinite ?? steps.length - 1);
    }
    this.earlier = this.trace?.steps ?? earlier;
    old?.record.free();
    if (record) performance.mark("trace shown");
  }

  private move(move: Move): void {
    if (this.trace) this.go(move(this.trace.steps, this.step));
  }

  /** A trace that follows an edit does not `reveal` its step, since the user is looking at what they type. */
  private go(wanted: number, reveal = true): void {
    if (!this.trace) return;
    const { steps, record } = this.trace;
    const step = (this.step = Math.max(0, Math.min(wanted, steps.length - 1)));
    const go = (step: number) => this.go(step);
    this.host.reportStep(step);
    Object.assign(this.position, { max: steps.length - 1, value: step });

    const { text, read } = record.detail(step);
    const landing = read ? readView(read, () => record.follow(step)) : [];
    this.present.replaceChildren(element("span", "muted", placeText(steps, step)), element("code", "", text), ...landing);
    this.loops.show(steps, record, step, go);
    this.variables.replaceChildren(...steps.variables(step).map((given) => this.variable(steps, record, given, step)));
    const calls = steps.enclosing(step).filter((outer) => steps.kind(outer) === Kind.Call).reverse();
    this.stack.replaceChildren(...calls.map((call) => button("quiet", () => go(call), element("b", "", steps.name(call)), ` from ${placeText(steps, call)}`)));
    this.calls.hidden = calls.length === 0;

    const isShown = () => this.trace?.record === record;
    this.editor.annotate((path) => (isShown() && record.isCurrent(path) ? notesFor(steps, record, step, path, go) : undefined));
    if (!reveal) return;
    const [path, line] = steps.where(step);
    this.host.open(path);
    // The editor shows another file only after the page's effects have run.
    setTimeout(() => this.editor.scrollToLine(path, line));
  }

  private variable(steps: Steps, record: TraceRecord, given: number, present: number): HTMLElement {
    const [name, { value }] = [steps.name(given), record.detail(given)];
    const isSet = value && steps.kind(given) !== Kind.Unset;
    const view = isSet ? tree(name, value, this.opened) : element("div", "variable", element("b", "", name), element("span", "muted", " not set yet"));
    view.classList.toggle("changed", given === present);
    return view;
  }
}
