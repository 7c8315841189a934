// The little of a live folder that every visit loads. The rest is in `folder/`, and is fetched when a project needs it.

import type { FindRoots, Host, Link, Opened } from "./folder/host";
import type { Session } from "./folder/session";
import { loadScript } from "./scripts";
import { site } from "./site";
import { folderLinks } from "./storage";

declare const showDirectoryPicker: (options: { id: string; mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;

const load = () => loadScript<typeof import("./folder/index")>("The code that follows a folder", site.folder.script);

let session: Session | undefined;
/** What has happened to the open project while its session was starting. */
let waiting: ((session: Session) => void)[] | undefined;
/** Makes one session end before the next begins. */
let turn: Promise<unknown> = Promise.resolve();

export function canOpenFolders(): boolean {
  return typeof showDirectoryPicker === "function";
}

export function followsFolder(): boolean {
  return session?.isClosed === false;
}

/** Gives nothing if the user cancels, and the id of a saved project if one follows that folder already. */
export async function pickFolder(findRoots: FindRoots): Promise<Opened | string | undefined> {
  const handle = await showDirectoryPicker({ id: "project", mode: "readwrite" }).catch((error: Error) => {
    if (error.name !== "AbortError") throw error;
  });
  return handle ? (await load()).open(handle, findRoots) : undefined;
}

/** Follows the folder of the project that has just been opened, if it has one. `link` is that of a new project. */
export function followFolder(host: Host, findRoots: FindRoots, id?: string, link?: Link): Promise<void> {
  const early: NonNullable<typeof waiting> = (waiting = []);
  const follow = async () => {
    await session?.close();
    session = undefined;
    const read = async () => (await folderLinks((database) => database.get("links", id!))) as Link | undefined;
    // Broken storage is reported when the project is saved.
    const found = link ?? (id === undefined ? undefined : await read().catch(() => undefined));
    if (!found) return host.free();
    // Another tab may have moved the link past this tab's copy of the project.
    const isTrusted = link !== undefined || host.isLatest();
    session = (await load()).follow(host, findRoots, found, isTrusted);
    for (const tell of early.splice(0)) tell(session);
    if (waiting === early) waiting = undefined;
  };
  const followed = turn.then(follow).finally(() => waiting === early && (waiting = undefined));
  turn = followed.catch(() => undefined);
  return followed;
}

/** Without names, only the project's id has changed. `undoesDisk` is whether the change takes back one that came from the folder. */
export function folderEdited(names: string[], moves: [string, string][], undoesDisk: boolean): void {
  const tell = (session: Session) => session.edited(names, moves, undoesDisk);
  if (waiting) waiting.push(tell);
  else if (session) tell(session);
}
