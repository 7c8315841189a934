// What the panel says of a whole trace, and of the pixel's history.

import { element } from "../element";
import { button, iconButton } from "./dom";
import { type Detail, type Host, Kind, type State, type TraceRecord } from "./host";
import type { Steps } from "./steps";
import { isFinite, rounded, swatch, tuple } from "./values";

export function placeText(steps: Steps, step: number): string {
  const [path, line] = steps.where(step);
  return path.split("/").at(-1)! + (line ? `:${line}` : "");
}

/** Where a read landed in its texture, and the way on to the pass that wrote there. */
export function readView({ texel, size, canFollow }: NonNullable<Detail["read"]>, follow: () => void): HTMLElement[] {
  const [dot, scale] = [element("i", ""), 28 / Math.max(size[0] / 2, size[1])];
  const map = element("span", "landing", dot);
  Object.assign(map.style, { width: `${Math.max(8, size[0] * scale)}px`, height: `${Math.max(8, size[1] * scale)}px` });
  const [left, top] = texel.map((at, axis) => `${Math.max(-10, Math.min(110, (100 * (at + 0.5)) / size[axis]!))}%`);
  Object.assign(dot.style, { left, top });
  return canFollow ? [map, button("", follow, "Who wrote this?")] : [map];
}

function firstNonFinite(steps: Steps, record: TraceRecord, host: Host, go: (step: number) => void): HTMLElement[] {
  const step = steps.outline.firstNonFinite;
  if (step === null) return [];
  const { text, read } = record.detail(step);
  const turns = steps.enclosing(step).filter((outer) => steps.kind(outer) === Kind.Turn);
  const place = [placeText(steps, step), ...turns.map((turn) => record.detail(turn).text)].join(", ");
  const note = element("p", "finding", "First NaN or infinity: ", button("link", () => go(step), place), " ", element("code", "", text));
  if (read?.isPrevious) note.append(" It came from history. ", button("", () => host.clearHistory(), "Clear history"));
  else if (read?.canFollow) note.append(" ", button("", () => record.follow(step), "Who wrote this?"));
  return [note];
}

export function findings(steps: Steps, record: TraceRecord, host: Host, go: (step: number) => void): HTMLElement[] {
  const { isCut, differing } = steps.outline;
  const notes = differing.slice(0, 1).map(([buffer, traced, real]) => {
    return `The traced run left ${tuple(traced)} in ${buffer}, but the real one left ${tuple(real)}. The code may depend on rounding, on a NaN or on the order of threads.`;
  });
  if (isCut) notes.push(`The trace is cut after ${steps.length.toLocaleString("en")} steps, as its record is full.`);
  return [...firstNonFinite(steps, record, host, go), ...notes.map((note) => element("p", "finding", note))];
}

export function summary({ outline: { surfaces, compared, differing } }: Steps): string {
  const agreement = compared > 0 && differing.length === 0 ? "The trace gives the frame's own result." : "";
  return surfaces !== null && surfaces > 1 ? `The top one of ${surfaces} surfaces. ${agreement}` : agreement;
}

export function history({ history }: State, host: Host): HTMLElement[] {
  return history.map(([step, numbers, hasCode, isTraced], row) => {
    const value = element("span", numbers.every(isFinite) ? "" : "non-finite", ...swatch(numbers), tuple(numbers.map(rounded)));
    const made = button("quiet", () => host.choose(row), element(hasCode ? "b" : "span", "", step), " ", value);
    return Object.assign(made, { ariaPressed: String(isTraced), title: `${tuple(numbers)}\n${hasCode ? "Trace it" : "Show the buffer after it"}` });
  });
}

/** The pinned place. A thread can be typed. */
export function heading({ buffer, texel, thread }: State, host: Host): (Node | string)[] {
  const fields = (thread ?? []).map((value, axis) => {
    return Object.assign(element("input", ""), { type: "number", min: "0", value: String(value), ariaLabel: `Thread ${"xyz"[axis]!}` });
  });
  const choose = () => host.chooseThread(...(fields.map((field) => Math.max(0, field.valueAsNumber || 0)) as [number, number, number]));
  for (const field of fields) field.onchange = choose;
  const place = element("strong", "", `${buffer} ${texel?.join(", ") ?? ""}`);
  return [iconButton("Unpin", "", "M4.5 4.5l7 7m0-7l-7 7", () => host.unpin()), place, ...(thread ? [element("span", "muted", "thread"), ...fields] : [])];
}
