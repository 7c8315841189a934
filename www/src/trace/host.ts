// What `app/playground/src/tracer` gives the Trace panel.

export interface Host {
  /** A row of the pixel's history. */
  choose(row: number): void;
  chooseThread(x: number, y: number, z: number): void;
  unpin(): void;
  wantedStep(): number | undefined;
  reportStep(step: number): void;
  open(path: string): void;
  clearHistory(): void;
  fail(cause: string): void;
}

export interface State {
  buffer: string;
  texel: [number, number] | null;
  history: [step: string, numbers: string[], hasCode: boolean, isTraced: boolean][];
  /** Only a compute pass has one. */
  thread: [number, number, number] | null;
  /** A clause that says why there is no trace, or why it is behind the text. */
  notice: string | null;
}

export interface TraceRecord {
  /**
   * Each step has a kind, one more than its parent's index or 0, the indices of its place and its name, an offset and a scope.
   * A visit is code that ran and made no step. It has a place, and then a parent as a step does.
   */
  outline(): [Outline, steps: Uint32Array, visits: Uint32Array];
  detail(step: number): Detail;
  isCurrent(path: string): boolean;
  /** Pins the texel that this step read. */
  follow(step: number): void;
  free(): void;
}

export const Kind = { Declaration: 0, Unset: 1, Assignment: 2, Call: 3, Leave: 4, Turn: 5, Read: 6, NonFinite: 7, Other: 8 } as const;

/** Any other number is the offset at which a block ends. */
export const Scope = { Function: 0, Global: 0xffff_ffff } as const;

export interface Outline {
  /** The line is 0 in a file that the project does not have. */
  places: [path: string, line: number][];
  names: string[];
  /** The places that make a step or a visit whenever they run. */
  traceable: number[];
  firstNonFinite: number | null;
  isCut: boolean;
  surfaces: number | null;
  /** How many texels were compared with the frame's, and those that differ. */
  compared: number;
  differing: [buffer: string, traced: string[], real: string[]][];
}

export interface Detail {
  text: string;
  value: Value | null;
  read: { texel: [number, number]; size: [number, number]; canFollow: boolean; isPrevious: boolean } | null;
}

/** The numbers are in the order of an initialiser list, and have all their digits. */
export interface Value {
  type: DataType;
  numbers: string[];
}

export interface DataType {
  name: string;
  shape:
    | { Numeric: { scalar: "Bool" | "Int" | "Uint" | "Float"; rows: number; columns: number } }
    | { Array: { element: DataType; length: number } }
    | { Struct: [name: string, type: DataType][] };
}
