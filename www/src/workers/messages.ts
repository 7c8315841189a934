/** The first message to a worker is its module. The rest are those of `app/protocol`. */
export type Question = WebAssembly.Module | Uint8Array;

export interface Reply {
  bytes: Uint8Array;
  /** How long the wasm ran. */
  milliseconds: number;
}

/** A string says why the worker failed. */
export type Answer = Reply | string;

/** The first message starts the watcher of a folder. Each later one answers its last question. */
export type ToWatcher = { top: FileSystemDirectoryHandle; folders: string[] } | { admitted: boolean[] };

/** The first `changed` lists every file, and `bytes` is their size. */
export type FromWatcher = { unknown: [path: string, isFolder: boolean][] } | { changed: string[]; bytes?: number } | { failure: Error };
