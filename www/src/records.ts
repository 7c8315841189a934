// The transactions on saved projects. `app/playground/src/saving/record.rs` has the types.

import { unwrap } from "idb";
import { database } from "./storage";

interface Revision {
  writer: string;
  count: number;
}

interface Head {
  revision: Revision;
  /** When the user deleted the project, which can still be restored. */
  deleted?: number;
}

type Content = string | Uint8Array;

const STORES = ["heads", "files"];
const projects = database("passlab-projects", STORES);
const format1 = database("passlab", ["assets"]);

/** Files are keyed by id and path, and an array sorts after every string. */
const filesOf = (id: string) => IDBKeyRange.bound([id], [id, []]);

export function readRecord(id: string): Promise<[Head, string[], Content[]] | undefined> {
  return projects(async (database) => {
    const transaction = database.transaction(STORES);
    const files = transaction.objectStore("files");
    const [head, keys, contents] = await Promise.all([
      transaction.objectStore("heads").get(id) as Promise<Head | undefined>,
      files.getAllKeys(filesOf(id)) as Promise<[string, string][]>,
      files.getAll(filesOf(id)) as Promise<Content[]>,
      transaction.done,
    ]);
    return head && [head, keys.map(([, path]) => path), contents];
  });
}

export function readHead(id: string): Promise<unknown> {
  return projects((database) => database.get("heads", id));
}

/** Writes only over the revision `base`, or over an earlier one of the same writer. */
export function writeRecord(id: string, head: Head, base: Revision | null, isWhole: boolean, files: [string, Content?][]) {
  return projects(async (database) => {
    const transaction = database.transaction(STORES, "readwrite");
    const write = async (): Promise<"written" | "conflict" | "missing"> => {
      const old = (await transaction.objectStore("heads").get(id)) as Head | undefined;
      const stored = old?.deleted ? undefined : old?.revision;
      const isOwn = stored?.writer === head.revision.writer;
      // Another tab has played this one's journal back.
      if (isOwn && stored.count >= head.revision.count) return "written";
      if (stored && !isOwn && (stored.writer !== base?.writer || stored.count !== base.count)) return "conflict";
      if (!stored && !isWhole) return "missing";
      const [heads, rows] = STORES.map((name) => unwrap(transaction).objectStore(name)) as [IDBObjectStore, IDBObjectStore];
      try {
        if (isWhole) rows.delete(filesOf(id));
        for (const [path, content] of files) void (content === undefined ? rows.delete([id, path]) : rows.put(content, [id, path]));
        heads.put(head, id);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      transaction.commit();
      return "written";
    };
    return (await Promise.all([write(), transaction.done]))[0];
  });
}

export function markDeleted(id: string, deleted: number): Promise<unknown> {
  return projects((database) => {
    const { store, done } = database.transaction("heads", "readwrite");
    return Promise.all([store.get(id).then((head?: Head) => head && store.put({ ...head, deleted }, id)), done]);
  });
}

export function deleteRecord(id: string): Promise<unknown> {
  return projects((database) => {
    const transaction = database.transaction(STORES, "readwrite");
    return Promise.all([transaction.objectStore("heads").delete(id), transaction.objectStore("files").delete(filesOf(id)), transaction.done]);
  });
}

export function listRecords(): Promise<[IDBValidKey, unknown][]> {
  return projects(async (database) => {
    const { store, done } = database.transaction("heads");
    const [ids, heads] = await Promise.all([store.getAllKeys(), store.getAll(), done]);
    return ids.map((id, index) => [id, heads[index]]);
  });
}

export function readFormat1Assets(id: string): Promise<unknown> {
  return format1((database) => database.get("assets", id));
}

/** A failure only leaves some bytes behind. */
export function deleteFormat1Assets(id: string): void {
  format1((database) => database.delete("assets", id)).catch(() => undefined);
}
