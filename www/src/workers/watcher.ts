// Tells the page which files of a folder may have changed. It only reads names, sizes and times, and sends nothing
// while all stays as it is, so a large folder costs the page no time.
//
// The browser's observer gives the news at once. Polling goes on beside it, since network drives send no events.

import { type Clues, stillHold } from "../folder/clues";
import { entriesOf, folderAt, forEach, isAtRest, join, parentOf, stampOf, unlessMissing } from "../folder/handles";
import type { FromWatcher, ToWatcher } from "./messages";

interface ChangeRecord {
  type: string;
  changedHandle: FileSystemHandle | null;
  relativePathComponents: string[];
  relativePathMovedFrom: string[] | null;
}

declare const FileSystemObserver: new (changed: (records: ChangeRecord[]) => void) => {
  observe(folder: FileSystemDirectoryHandle, options: { recursive: boolean }): Promise<void>;
};

/** The pause between two scans is at least so many milliseconds, and so many times as long as a scan. */
const PAUSES = { observed: [500, 10], alone: [250, 1] } as const;
/** Of files and folders, counting those that are of no use to a project. */
const MOST_ENTRIES = 100_000;

type Entry = [path: string, isFolder: boolean];

const send = (message: FromWatcher) => postMessage(message);
const keyOf = ([path, isFolder]: Entry) => (isFolder ? `${path}/` : path);

/** What the page has said of each entry. */
const admitted = new Map<string, boolean>();
const questions: ((answer: boolean[]) => void)[] = [];
/** By path, each file's time and size at the last scan. */
let stamps = new Map<string, string>();
/** What the roots were found from. It is absent while the page looks for them again. */
let clues: Clues | undefined;
let isScanDue = false;
let wake: (() => void) | undefined;

async function admit(entries: Entry[]): Promise<void> {
  const unknown = entries.filter((entry) => !admitted.has(keyOf(entry)));
  if (unknown.length === 0) return;
  send({ unknown });
  const answer = await new Promise<boolean[]>((resolve) => questions.push(resolve));
  unknown.forEach((entry, index) => admitted.set(keyOf(entry), answer[index]!));
}

async function scan(top: FileSystemDirectoryHandle, folders: string[]): Promise<{ found: typeof stamps; bytes: number }> {
  const found: typeof stamps = new Map();
  let [bytes, count] = [0, 0];
  const walk = async (folder: FileSystemDirectoryHandle, path: string): Promise<void> => {
    // The page reads each file that a scan has lost, and so tells one that is unreadable from one that is gone.
    const handles = await entriesOf(folder).catch(() => []);
    if ((count += handles.length) > MOST_ENTRIES) throw new Error(`it holds more than ${MOST_ENTRIES} files`);
    const entryOf = (handle: FileSystemHandle): Entry => [join(path, handle.name), handle.kind === "directory"];
    await admit(handles.map(entryOf));
    await forEach(handles.filter((handle) => admitted.get(keyOf(entryOf(handle)))), async (handle) => {
      if (handle.kind === "directory") return walk(handle, join(path, handle.name));
      const file = await handle.getFile().catch(() => undefined);
      bytes += file?.size ?? 0;
      found.set(join(path, handle.name), file ? `${stampOf(file)}${isAtRest(file) ? "" : " recent"}` : "unreadable");
    });
  };
  await top.keys().next();
  for (const path of folders) {
    const folder = await folderAt(top, path).catch(unlessMissing);
    if (folder) await walk(folder, path);
  }
  return { found, bytes };
}

/** A change to a file in a known folder needs no scan. */
async function hear(root: string, records: ChangeRecord[]): Promise<void> {
  const files: string[] = [];
  for (const { type, changedHandle, relativePathComponents, relativePathMovedFrom } of records) {
    for (const parts of relativePathMovedFrom ? [relativePathMovedFrom, relativePathComponents] : [relativePathComponents]) {
      const path = parts.reduce(join, root);
      if (parts.some((_, end) => admitted.get(`${parts.slice(0, end + 1).reduce(join, root)}/`) === false)) continue;
      const isInKnownFolder = parts.length === 1 || admitted.has(`${parentOf(path)}/`);
      const isFile = changedHandle?.kind === "file" || (type === "disappeared" && !admitted.has(`${path}/`));
      if (parts.length > 0 && isInKnownFolder && isFile) files.push(path);
      else isScanDue = true;
    }
  }
  if (isScanDue) wake?.();
  await admit(files.map((path) => [path, false]));
  const changed = files.filter((path) => admitted.get(path));
  for (const path of changed) stamps.set(path, "heard");
  if (changed.length > 0) send({ changed });
}

async function watch(top: FileSystemDirectoryHandle, folders: string[]): Promise<never> {
  const { found, bytes } = await scan(top, folders);
  stamps = found;
  send({ stamps, bytes });
  const observe = async (root: string) => new FileSystemObserver((records) => void hear(root, records)).observe(await folderAt(top, root), { recursive: true });
  const [shortest, factor] = await Promise.all(folders.map(observe)).then(() => PAUSES.observed, () => PAUSES.alone);
  for (;;) {
    isScanDue = false;
    const start = performance.now();
    const { found } = await scan(top, folders);
    const changed = [...new Set([...stamps.keys(), ...found.keys()])].filter((path) => stamps.get(path) !== found.get(path));
    stamps = found;
    if (changed.length > 0) send({ changed });
    if (isScanDue) continue;
    await new Promise<void>((resolve) => setTimeout((wake = resolve), Math.max(shortest, factor * (performance.now() - start))));
  }
}

/** A new plugin and the settings lie outside the roots, where nothing is observed. */
async function watchRoots(top: FileSystemDirectoryHandle): Promise<never> {
  const [shortest, factor] = PAUSES.observed;
  for (;;) {
    const [start, known] = [performance.now(), clues];
    if (known && !(await stillHold(top, known).catch(() => false)) && known === clues) {
      clues = undefined;
      send({ mayHaveMoved: true });
    }
    await new Promise((resolve) => setTimeout(resolve, Math.max(shortest, factor * (performance.now() - start))));
  }
}

onmessage = ({ data }: MessageEvent<ToWatcher>) => {
  if ("admitted" in data) return questions.shift()!(data.admitted);
  clues = data.clues;
  if ("top" in data) Promise.all([watch(data.top, data.folders), watchRoots(data.top)]).catch((failure: Error) => send({ failure }));
};
