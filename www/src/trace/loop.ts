// The loops that the present step is in: a slider for each, and the innermost one's variables over its turns.

import { element } from "../element";
import { button, section, slider } from "./dom";
import { Kind, type TraceRecord } from "./host";
import { countersOf } from "./notes";
import type { Steps } from "./steps";
import { isFinite, short } from "./values";

/** The table shows this many turns at a time, around the present one. */
const ROWS = 64;
const MOST_COLUMNS = 12;

/** A slider stays the same element while it is dragged. */
class TurnSlider {
  private move: (turn: number) => void = () => undefined;
  private readonly input = slider("Turn", (turn) => this.move(turn));
  private readonly label = element("span", "");
  readonly dom = element("label", "turn", this.label, this.input);

  show(steps: Steps, turn: number, present: number, go: (step: number) => void): void {
    const turns = steps.turns(turn);
    const [index, line] = [turns.indexOf(turn), steps.where(turn)[1]];
    this.label.textContent = `Line ${line}: turn ${index} of ${turns.length}`;
    Object.assign(this.input, { max: turns.length - 1, value: index, ariaLabel: `Turn of the loop at line ${line}` });
    this.move = (index) => go(steps.counterpart(present, turns[index]!));
  }
}

export class Loops {
  private readonly sliders: TurnSlider[] = [];
  private readonly table = element("table", "");
  private readonly holder = element("div", "");
  readonly dom = section("Loop", this.holder, Object.assign(element("div", "turns", this.table), { tabIndex: 0 }));

  show(steps: Steps, record: TraceRecord, present: number, go: (step: number) => void): void {
    const turns = steps.enclosing(present).filter((step) => steps.kind(step) === Kind.Turn);
    this.dom.hidden = turns.length === 0;
    for (const extra of this.sliders.splice(turns.length)) extra.dom.remove();
    while (this.sliders.length < turns.length) this.holder.append(this.sliders[this.sliders.push(new TurnSlider()) - 1]!.dom);
    turns.forEach((turn, depth) => this.sliders[depth]!.show(steps, turn, present, go));
    if (turns.length) this.fillTable(steps, record, turns.at(-1)!, (turn) => go(steps.counterpart(present, turn)));
  }

  private fillTable(steps: Steps, record: TraceRecord, present: number, goTo: (turn: number) => void): void {
    const turns = steps.turns(present);
    const first = Math.max(0, Math.min(turns.indexOf(present) - ROWS / 2, turns.length - ROWS));
    const rows = turns.slice(first, first + ROWS).map((turn) => {
      const counters = countersOf(steps, turn).map((step) => [steps.name(step), step] as const);
      const own = steps.own(turn).filter((step) => steps.isVariable(step) && steps.kind(step) !== Kind.Unset);
      return { turn, values: new Map([...counters, ...own.map((step) => [steps.name(step), step] as const), ...counters]) };
    });
    const names = [...new Set(rows.flatMap(({ values }) => [...values.keys()]))].slice(0, MOST_COLUMNS);
    const cell = (step?: number) => {
      const value = step === undefined ? null : record.detail(step).value;
      return element("td", value?.numbers.every(isFinite) === false ? "non-finite" : "", value ? short(value) : "");
    };
    const row = ({ turn, values }: (typeof rows)[number], index: number) => {
      const head = element("th", "", button("quiet", () => goTo(turn), String(first + index)));
      return element("tr", turn === present ? "present" : "", head, ...names.map((name) => cell(values.get(name))));
    };
    const head = element("tr", "", ...["turn", ...names].map((name) => element("th", "", name)));
    this.table.replaceChildren(element("thead", "", head), element("tbody", "", ...rows.map(row)));
    const [scroller, shown] = [this.table.parentElement!, this.table.querySelector<HTMLElement>(".present")!];
    scroller.scrollTop = shown.offsetTop - scroller.clientHeight / 2;
  }
}
