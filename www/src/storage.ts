// The browser's storage, with errors that a user can read. docs/formats.md describes what is in it.

import { type IDBPDatabase, openDB } from "idb";

function explain(error: unknown): never {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  throw Object.assign(new Error(`this browser's storage is ${isFull ? "full" : "unavailable"}`, { cause: error }), { isFull });
}

function local<T>(use: (storage: Storage) => T): T {
  try {
    return use(localStorage);
  } catch (error) {
    explain(error);
  }
}

/** Gives a function that uses a database, and opens it anew after any failure. */
export function database(name: string, stores: string[]): <T>(use: (database: IDBPDatabase) => Promise<T>) => Promise<T> {
  let connection: Promise<IDBPDatabase> | undefined;
  // Closing lets the transactions that are under way finish.
  const close = () => {
    connection?.then((open) => open.close()).catch(() => undefined);
    connection = undefined;
  };
  const upgrade = (created: IDBPDatabase) => stores.forEach((store) => created.createObjectStore(store));
  return async (use) => {
    try {
      return await use(await (connection ??= openDB(name, 1, { upgrade, blocking: close, terminated: close })));
    } catch (error) {
      close();
      explain(error);
    }
  };
}

/** By a project's id, the folder that it follows. */
export const folderLinks = database("passlab-folders", ["links"]);

export function storedKeys(): string[] {
  return local(Object.keys);
}

export function readText(key: string): string | undefined {
  return local((storage) => storage.getItem(key) ?? undefined);
}

export function writeText(key: string, text?: string): void {
  local((storage) => (text === undefined ? storage.removeItem(key) : storage.setItem(key, text)));
}

/** Without a secure context there is no way to ask, so the answer is no. */
export async function isStoragePersistent(ask: boolean): Promise<boolean> {
  try {
    return await (ask ? navigator.storage.persist() : navigator.storage.persisted());
  } catch {
    return false;
  }
}
