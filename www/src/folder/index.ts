// A live folder. The page fetches this module when a project first needs it.

import { readHead } from "../records";
import { folderLinks } from "../storage";
import { causeOf, Disk } from "./disk";
import { forEach } from "./handles";
import { type FindRoots, type Host, type Link, LINK_VERSION, type Opened } from "./host";
import { Session } from "./session";
import { whileReading } from "./view";

/** Reads a folder, and writes nothing to it. If a saved project follows it already, gives that one's id instead. */
export async function open(handle: FileSystemDirectoryHandle, findRoots: FindRoots): Promise<Opened | string> {
  const known = await projectOf(handle).catch(() => undefined);
  return known ?? whileReading(handle.name, read(handle, findRoots));
}

async function read(handle: FileSystemDirectoryHandle, findRoots: FindRoots): Promise<Opened> {
  const disk = await Disk.at(handle, findRoots);
  const root = disk.roots.root();
  const link: Link = { version: LINK_VERSION, handle, root, bases: new Map(), stamps: new Map(), writing: new Map() };
  const opened: Opened = { name: handle.name, root, files: [], link };
  try {
    const stamps = await disk.watch(ignore, ignore, ignore).finally(() => disk.stopWatching());
    await forEach(stamps.keys(), async (name) => {
      // The session tries again, and reports what it cannot read.
      const version = await disk.read(name).catch(ignore);
      if (!version) return;
      opened.files.push([name, version.content]);
      link.bases.set(name, version.hash);
      if (version.stamp) link.stamps.set(name, version.stamp);
    });
  } catch (error) {
    throw new Error(causeOf(error), { cause: error });
  }
  const values = await disk.read(disk.roots.valuesFile(), true).catch(ignore);
  if (values) opened.files.push([disk.roots.valuesFile(), values.content]);
  return opened;
}

export function follow(host: Host, findRoots: FindRoots, link: Link, isTrusted: boolean): Session {
  if (link.version > LINK_VERSION) throw new Error("a newer version of Passlab has opened it. Reload the page while online");
  return new Session(host, findRoots, link, isTrusted);
}

const ignore = () => undefined;

/** The project of this folder that was changed last. On the way, it drops the links of projects that were erased. */
async function projectOf(handle: FileSystemDirectoryHandle): Promise<string | undefined> {
  let newest: { id: string; modified: number } | undefined;
  for (const id of (await folderLinks((database) => database.getAllKeys("links"))) as string[]) {
    const head = (await readHead(id)) as { modified: number; deleted?: number } | undefined;
    if (!head) await folderLinks((database) => database.delete("links", id));
    if (!head || head.deleted || (newest && newest.modified > head.modified)) continue;
    const link = (await folderLinks((database) => database.get("links", id))) as Link;
    if (await link.handle.isSameEntry(handle).catch(ignore)) newest = { id, modified: head.modified };
  }
  return newest?.id;
}
