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

import { Kind, type Outline, Scope } from "./host";

/** The parent of the steps that are in no call and no loop. */
const TOP = -1;
const COLUMNS = 6;

export class Steps {
  readonly length: number;

  constructor(
    readonly outline: Outline,
    private readonly columns: Uint32Array,
    private readonly visits: Uint32Array,
  ) {
    this.length = columns.length / COLUMNS;
  }

  kind = (step: number): number => this.columns[COLUMNS * step]!;
  parent = (step: number): number => this.columns[COLUMNS * step + 1]! - 1;
  place = (step: number): number => this.columns[COLUMNS * step + 2]!;
  name = (step: number): string => this.outline.names[this.columns[COLUMNS * step + 3]!]!;
  private offset = (step: number): number => this.columns[COLUMNS * step + 4]!;
  private scope = (step: number): number => this.columns[COLUMNS * step + 5]!;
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

  private isInScope(declaration: number, step: number): boolean {
    const scope = this.scope(declaration);
    if (scope === Scope.Global) return true;
    if (this.frame(declaration) !== this.frame(step)) return false;
    const isElsewhere = this.where(declaration)[0] !== this.where(step)[0];
    return scope === Scope.Function || isElsewhere || (this.offset(declaration) <= this.offset(step) && this.offset(step) <= scope);
  }

  /** For each variable that a step sees, the last step up to it that gave it a value. */
  variables(step: number): number[] {
    // By name, with the innermost last. An assignment stands for the declaration of an `out` parameter or of shared memory.
    const known = new Map<string, { declaration: number; given: number }[]>();
    const frame = this.frame(step);
    for (let index = 0; index <= step; index++) {
      if (!this.isVariable(index)) continue;
      const same = known.get(this.name(index)) ?? [];
      const assigned = this.kind(index) === Kind.Assignment ? same.findLast(({ declaration }) => this.isInScope(declaration, index)) : undefined;
      if (assigned) {
        assigned.given = index;
      } else if (this.frame(index) === frame || this.scope(index) === Scope.Global || same.some(({ declaration }) => this.scope(declaration) === Scope.Global)) {
        const others = same.filter(({ declaration }) => this.offset(declaration) !== this.offset(index));
        known.set(this.name(index), [...others, { declaration: index, given: index }]);
      }
    }
    const isAlive = (declaration: number) => this.scope(declaration) === Scope.Global || this.kind(declaration) === Kind.Assignment || this.contains(this.parent(declaration), step);
    return [...known.values()].flatMap((same) => same.findLast(({ declaration }) => isAlive(declaration) && this.isInScope(declaration, step))?.given ?? []);
  }

  /**
   * For each place, the steps to show beside it while the user is at `step`: those in the same turns and calls, or
   * else the last before it, or else the first after it. A place that ran only in other turns is left out,
   * and one that was only visited has no steps.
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
    // A loop that the user is not in shows one of its turns, too.
    const isOfShownTurn = (outer: number) => this.kind(outer) !== Kind.Turn || chain.includes(outer) || chosen.get(this.place(outer))?.parent === outer;
    const shown = new Map([...chosen].filter(([, { steps }]) => this.enclosing(steps[0]!).every(isOfShownTurn)).map(([place, { steps }]) => [place, steps]));
    const isShown = (outer: number): boolean => outer === TOP || (isOfShownTurn(outer) && isShown(this.parent(outer)));
    for (let index = 0; index < this.visits.length; index += 2) {
      const place = this.visits[index]!;
      if (!shown.has(place) && isShown(this.visits[index + 1]! - 1)) shown.set(place, []);
    }
    return shown;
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
