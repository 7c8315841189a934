// Questions about the steps of a trace: where a step leads, and which variables it sees.
//
// The steps form a tree, in which a call and a turn of a loop hold what happens inside them:
//
//     0  float Sum = 0
//     1  turn 0
//     2      call Weight        parent 1
//     3          return 0.5     parent 2
//     4      back from Weight   parent 1
//     5      Sum = 0.5          parent 1

import { Kind, type Outline } from "./host";

/** The parent of the steps that are in no call and no loop. */
export const TOP = -1;

export class Steps {
  readonly length: number;

  constructor(
    readonly outline: Outline,
    private readonly columns: Uint32Array,
  ) {
    this.length = columns.length / 4;
  }

  kind = (step: number): number => this.columns[4 * step]!;
  parent = (step: number): number => this.columns[4 * step + 1]! - 1;
  place = (step: number): number => this.columns[4 * step + 2]!;
  name = (step: number): string => this.outline.names[this.columns[4 * step + 3]!]!;
  where = (step: number): [path: string, line: number] => this.outline.places[this.place(step)]!;
  isVariable = (step: number): boolean => this.kind(step) <= Kind.Assignment;

  /** The calls and the turns that a step is in, from the outermost. A turn is in itself. */
  enclosing(step: number): number[] {
    const chain = this.kind(step) === Kind.Turn ? [step] : [];
    for (let outer = this.parent(step); outer !== TOP; outer = this.parent(outer)) chain.unshift(outer);
    return chain;
  }

  /** The call that a step is in. */
  frame(step: number): number {
    let outer = this.parent(step);
    while (outer !== TOP && this.kind(outer) !== Kind.Call) outer = this.parent(outer);
    return outer;
  }

  private contains(outer: number, step: number): boolean {
    while (step > outer) step = this.parent(step);
    return step === outer;
  }

  /** The nearest step in this direction that is in no call made from the present one. */
  over(step: number, direction: 1 | -1): number {
    const frame = this.frame(step);
    let next = step + direction;
    while (next >= 0 && next < this.length && this.frame(next) !== frame && this.contains(frame, next) && next !== frame) next += direction;
    return Math.max(0, Math.min(next, this.length - 1));
  }

  /** The step that follows the present call. */
  out(step: number): number {
    const frame = this.frame(step);
    while (step < this.length - 1 && this.contains(frame, step)) step++;
    return step;
  }

  /** All turns of the run of the loop that this turn belongs to. */
  turns(turn: number): number[] {
    const isSibling = (step: number) => this.kind(step) === Kind.Turn && this.parent(step) === this.parent(turn) && this.place(step) === this.place(turn);
    const turns = [turn];
    for (const direction of [-1, 1]) {
      for (let step = turn + direction; step > this.parent(turn) && step < this.length && this.contains(this.parent(turn), step); step += direction) {
        if (isSibling(step)) turns.push(step);
      }
    }
    return turns.sort((a, b) => a - b);
  }

  /** The steps inside a turn, but not those inside its calls. */
  own(turn: number): number[] {
    const [steps, frame] = [[] as number[], this.frame(turn)];
    for (let step = turn + 1; step < this.length && this.contains(turn, step); step++) if (this.frame(step) === frame) steps.push(step);
    return steps;
  }

  /** The step of another turn that does what `step` does in its own, or else that turn's start. */
  counterpart(step: number, turn: number): number {
    const isSame = (other: number) => this.place(other) === this.place(step) && this.kind(other) === this.kind(step) && this.name(other) === this.name(step);
    for (let other = turn; other < this.length && this.contains(turn, other); other++) if (isSame(other)) return other;
    return turn;
  }

  /** For each variable that a step sees, the last step up to it that gave it a value. */
  variables(step: number): number[] {
    const scopes = new Map<number, Map<string, number>>([[TOP, new Map()]]);
    /** Statics and shared memory, which a function may assign without having declared them. */
    const globals = new Map<string, number>();
    for (let index = 0; index <= step; index++) {
      if (!this.isVariable(index)) continue;
      const name = this.name(index);
      let scope = this.parent(index);
      if (this.kind(index) === Kind.Assignment) {
        while (scope !== TOP && !scopes.get(scope)?.has(name)) scope = this.kind(scope) === Kind.Call ? TOP : this.parent(scope);
        if (!scopes.get(scope)!.has(name) || (scope === TOP && this.frame(index) !== TOP)) globals.set(name, index);
        if (!scopes.get(scope)!.has(name)) continue;
      }
      scopes.set(scope, (scopes.get(scope) ?? new Map<string, number>()).set(name, index));
    }
    const frame = this.frame(step);
    const inSight = [TOP, ...this.enclosing(step)].filter((scope) => scope >= frame).flatMap((scope) => [...(scopes.get(scope) ?? [])]);
    return [...new Map([...globals, ...inSight]).values()];
  }

  /**
   * For each place, the steps to show beside it while the user is at `step`: those in the same turns and calls, or
   * else the last before it, or else the first after it. A place that ran only in other turns has none.
   */
  byPlace(step: number): Map<number, number[]> {
    const chain = this.enclosing(step);
    const loops = new Set(chain.filter((outer) => this.kind(outer) === Kind.Turn).map(this.place));
    // For each call and turn: how many of the chain it is in, or -1 inside another turn of one of the chain's loops.
    const shared = new Int32Array(this.length);
    const chosen = new Map<number, { parent: number; shared: number; steps: number[] }>();
    for (let index = 0; index < this.length; index++) {
      const [parent, place, isTurn] = [this.parent(index), this.place(index), this.kind(index) === Kind.Turn];
      const outer = parent === TOP ? 0 : shared[parent]!;
      const isInChain = chain[outer] === index;
      shared[index] = outer < 0 || (isTurn && !isInChain && loops.has(place)) ? -1 : outer + Number(isInChain);
      const [group, rank] = isTurn ? [index, shared[index]!] : [parent, outer];
      const best = chosen.get(place);
      if (rank < 0) continue;
      if (best?.parent === group) best.steps.push(index);
      else if (!best || rank > best.shared || (rank === best.shared && (index <= step || isTurn && best.parent === parent))) chosen.set(place, { parent: group, shared: rank, steps: [index] });
    }
    return new Map([...chosen].map(([place, { steps }]) => [place, steps]));
  }

  /** The step of this trace that stands for one of an earlier trace of the same pass. */
  like(earlier: Steps, step: number): number {
    const matches = (steps: Steps) => {
      const found = [];
      for (let index = 0; index < steps.length; index++) if (steps.kind(index) === earlier.kind(step) && steps.name(index) === earlier.name(step)) found.push(index);
      return found;
    };
    const own = matches(this);
    return own[matches(earlier).indexOf(step)] ?? own.at(-1) ?? Math.min(step, this.length - 1);
  }
}
