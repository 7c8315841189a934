/** The first message to a worker is its module. The rest are those of `app/protocol`. */
export type Question = WebAssembly.Module | Uint8Array;

export interface Reply {
  bytes: Uint8Array;
  /** How long the wasm ran. */
  milliseconds: number;
}

/** A string says why the worker failed. */
export type Answer = Reply | string;
