/** The first message to a worker is its module. The rest are those of `app/protocol`. */
export type Question = WebAssembly.Module | Uint8Array;

/** A string says why the worker failed. */
export type Answer = Uint8Array | string;
