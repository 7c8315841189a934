// The values beside the code.

import type { LineNote } from "../editor/notes";
import { element } from "../element";
import { type Detail, Kind, type TraceRecord } from "./host";
import type { Steps } from "./steps";
import { isFinite, short, swatchOf } from "./values";

/** A line shows the last of its values, if it has more than this. */
const MOST_VALUES = 6;

/** What a loop's own line gives its counter belongs to the next turn, so a turn shows the values that it began with. */
export function countersOf(steps: Steps, turn: number): number[] {
  const counters = [];
  for (let step = turn - 1; step >= 0 && steps.place(step) === steps.place(turn) && steps.isVariable(step); step--) counters.unshift(step);
  return counters;
}

function valueNote(steps: Steps, step: number, { text, value, read }: Detail, go: (step: number) => void): HTMLElement {
  const [kind, name] = [steps.kind(step), steps.name(step)];
  let parts: (Node | string)[] = [text];
  if (value && read) parts = [`${name}[${read.texel.join(", ")}] `, ...swatchOf(value), short(value)];
  else if (value && kind !== Kind.Unset && kind !== Kind.NonFinite) parts = [name ? `${name} = ` : "return ", ...swatchOf(value, name), short(value)];
  const isFault = kind === Kind.NonFinite || (kind !== Kind.Unset && value?.numbers.every(isFinite) === false);
  return Object.assign(element("span", isFault ? "non-finite" : "", ...parts), { title: text, onclick: () => go(step) });
}

export function notesFor(steps: Steps, record: TraceRecord, present: number, path: string, go: (step: number) => void): LineNote[] {
  const { places, traceable, isCut } = steps.outline;
  const notes: LineNote[] = [];
  const ran = steps.byPlace(present);
  for (const [place, all] of ran) {
    const [file, line] = places[place]!;
    if (file !== path) continue;
    const turn = all.find((step) => steps.kind(step) === Kind.Turn);
    const isHeader = (step: number) => turn !== undefined && steps.isVariable(step) && all.slice(all.indexOf(step)).every(steps.isVariable) && countersOf(steps, turn).some((counter) => steps.name(counter) === steps.name(step));
    const own = all.filter((step) => steps.kind(step) !== Kind.Call && steps.kind(step) !== Kind.Leave && !isHeader(step));
    const shown = turn === undefined ? own : [turn, ...countersOf(steps, turn), ...own.filter((step) => step !== turn)];
    // A note may outlast its record.
    const details = shown.slice(-MOST_VALUES).map((step) => [step, record.detail(step)] as const);
    const render = () => element("span", "trace-note", ...details.map(([step, detail]) => valueNote(steps, step, detail, go)));
    notes.push({ line, className: place === steps.place(present) ? "trace-present" : undefined, render: shown.length ? render : undefined });
  }
  // What a cut trace lacks may have run later.
  for (const place of new Set(isCut ? [] : traceable)) {
    const [file, line] = places[place]!;
    if (file === path && !ran.has(place)) notes.push({ line, className: "trace-skipped" });
  }
  return notes;
}
