// What the search for a project's roots has looked at. The roots stay the same for as long as all of that does, which the
// watcher can tell without knowing the rules.

import { decode } from "./content";
import { entriesOf, fileAt, folderAt, forEach, unlessMissing } from "./handles";

type Listing = [name: string, isFolder: boolean][] | undefined;

/** Both are by path. */
export interface Clues {
  listings: Map<string, Listing>;
  texts: Map<string, string | undefined>;
}

export async function listingAt(top: FileSystemDirectoryHandle, path: string): Promise<Listing> {
  const entries = await folderAt(top, path).then(entriesOf).catch(() => undefined);
  return entries?.sort((a, b) => (a.name < b.name ? -1 : 1)).map((entry) => [entry.name, entry.kind === "directory"]);
}

export async function textAt(top: FileSystemDirectoryHandle, path: string): Promise<string | undefined> {
  const file = await (await fileAt(top, path).catch(unlessMissing))?.getFile();
  return file && decode(new Uint8Array(await file.arrayBuffer())).content;
}

export async function stillHold(top: FileSystemDirectoryHandle, { listings, texts }: Clues): Promise<boolean> {
  let isSame = true;
  const compare = (old: unknown, now: unknown) => (isSame &&= JSON.stringify(old) === JSON.stringify(now));
  await forEach(listings, async ([path, old]) => compare(old, await listingAt(top, path)));
  await forEach(texts, async ([path, old]) => compare(old, await textAt(top, path)));
  return isSame;
}
