// The browser's storage, with errors that a user can read. `app/playground/src/projects/store.rs` has the format.

import { type IDBPDatabase, openDB } from "idb";

const ASSETS = "assets";
let database: Promise<IDBPDatabase> | undefined;

function explain(error: unknown): never {
  const isFull = error instanceof Error && error.name === "QuotaExceededError";
  throw new Error(`this browser's storage is ${isFull ? "full" : "unavailable"}`, { cause: error });
}

function local<T>(use: (storage: Storage) => T): T {
  try {
    return use(localStorage);
  } catch (error) {
    explain(error);
  }
}

async function indexed<T>(use: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  try {
    database ??= openDB("passlab", 1, { upgrade: (created) => void created.createObjectStore(ASSETS) });
    return await use(await database);
  } catch (error) {
    database = undefined;
    explain(error);
  }
}

export function storedKeys(): string[] {
  return local(Object.keys);
}

export function readText(key: string): string | undefined {
  return local((storage) => storage.getItem(key) ?? undefined);
}

export function writeText(key: string, text?: string): void {
  local((storage) => (text === undefined ? storage.removeItem(key) : storage.setItem(key, text)));
}

export function readBytes(key: string): Promise<unknown> {
  return indexed((database) => database.get(ASSETS, key));
}

export function writeBytes(key: string, bytes?: Uint8Array): Promise<unknown> {
  return indexed<unknown>((database) => (bytes ? database.put(ASSETS, bytes, key) : database.delete(ASSETS, key)));
}
