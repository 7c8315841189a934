import type { Clues } from "../folder/clues";

/** The first message to a worker is its module, with a port on which to ask for parts. The rest are those of `app/protocol`. */
export type Question = WebAssembly.Module | Uint8Array;

export interface Reply {
  bytes: Uint8Array;
  /** How long the wasm ran. */
  milliseconds: number;
}

/** A worker sends an empty one as soon as its script runs. A string says why the worker failed. */
export type Answer = Reply | string;

/** The first message starts the watcher of a folder. Each later one answers its last question, or brings newer clues. */
export type ToWatcher = { top: FileSystemDirectoryHandle; folders: string[]; clues: Clues } | { clues: Clues } | { admitted: boolean[] };

/** `stamps` comes once, before any change. It has the time and the size of every file, by path. */
export type FromWatcher = { unknown: [path: string, isFolder: boolean][] } | { stamps: Map<string, string>; bytes: number } | { changed: string[] } | { mayHaveMoved: true } | { failure: Error };
