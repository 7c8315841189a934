// What `app/playground/src/folder` gives this half, and what it gets back.
//
// A *name* is a file's path in the project. A *path* starts at the folder that the user chose.

export type Content = string | Uint8Array<ArrayBuffer>;

/** One project in the page. */
export interface Host {
  names(): string[];
  content(name: string): Content | undefined;
  /** Changes files in one step that can be undone. A file without content is deleted. */
  put(files: [name: string, content?: Content][], label: string, isFromDisk: boolean): void;
  /** Makes an export use these places. A root that the user chose for it stays, unless the one on disk has moved. */
  noteRoots(roots: Roots, hasRootMoved: boolean): void;
  isOpen(): boolean;
  /** Whether no other tab has changed the saved project since this one read or changed it. */
  isLatest(): boolean;
  /** The project's id, while its record holds exactly what this tab has. */
  writtenId(): string | undefined;
  free(): void;
}

/** Where the project's files lie in the folder. */
export interface Roots {
  /** The path of the project's own source root, if that exists. */
  root(): string | undefined;
  equals(other: Roots): boolean;
  folders(): string[];
  /** Whether a walk enters this folder, or takes this file. */
  admits(path: string, isFolder: boolean): boolean;
  nameOf(path: string): string;
  pathOf(name: string): string;
  isText(name: string): boolean;
  /** The largest size of such a file, in bytes. */
  sizeLimit(name: string): number;
  /** Throws if a project cannot have so many files, or so many bytes. */
  checkTotal(files: number, bytes: number): void;
  /** The name of the file that an export puts tuned values into. */
  valuesFile(): string;
}

export type FindRoots = (
  list: (path: string) => Promise<[name: string, isFolder: boolean][] | undefined>,
  readText: (path: string) => Promise<string | undefined>,
) => Promise<Roots>;

/** What is stored of a folder. docs/formats.md describes it. */
export interface Link {
  version: number;
  handle: FileSystemDirectoryHandle;
  root?: string;
  /** By name, the hash of the content that the page and the disk last agreed on. */
  bases: Map<string, string>;
  /** By name, the time and the size that the file had with that content. */
  stamps: Map<string, string>;
  /** By name, the hash of what the page was about to write. */
  writing: Map<string, string>;
}

export const LINK_VERSION = 1;

/** A folder that has been read for the first time. */
export interface Opened {
  name: string;
  root?: string;
  files: [name: string, content: Content][];
  link: Link;
}
