// Looks into the browser's storage as docs/formats.md describes it, and makes it fail.

import type { BrowserContext, Page } from "@playwright/test";

export interface SavedProject {
  name?: string;
  files: Record<string, string>;
  /** In base64. */
  assets: Record<string, string>;
  tunings: Record<string, { values?: Record<string, unknown>; weight?: number }>;
}

/** Every key and value of a store, or nothing if the page has not made its database yet. */
function readStore(page: Page, name: string): Promise<[unknown, unknown][]> {
  return page.evaluate(async (name) => {
    const result = <T>(request: IDBRequest<T>) => new Promise<T>((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).some((it) => it.name === "passlab-projects")) return [];
    const database = await result(indexedDB.open("passlab-projects"));
    const store = database.transaction(name).objectStore(name);
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result<unknown[]>(store.getAll())]);
    database.close();
    const plain = (value: unknown) => (value instanceof Uint8Array ? [btoa(Array.from(value, (it) => String.fromCharCode(it)).join(""))] : value);
    return keys.map((key, index): [unknown, unknown] => [key, plain(values[index])]);
  }, name);
}

export async function listRecords(page: Page): Promise<string[]> {
  return (await readStore(page, "heads")).map(([id]) => id as string);
}

/** Waits until the project's journal has gone into its record. Without `id`, it is the one that the address names. */
export async function readRecord(page: Page, id?: string): Promise<SavedProject> {
  id ??= await page.evaluate(() => location.hash.replace("#project=", ""));
  await page.waitForFunction((id) => !Object.keys(localStorage).some((key) => /^passlab:(journal:\w+|project):(.*)/.exec(key)?.[2] === id), id, { polling: 10 });
  const head = (await readStore(page, "heads")).find(([key]) => key === id)?.[1] as SavedProject | undefined;
  const project: SavedProject = { name: head?.name, files: {}, assets: {}, tunings: head?.tunings ?? {} };
  for (const [[owner, path], content] of (await readStore(page, "files")) as [[string, string], string | [string]][]) {
    if (owner !== id) continue;
    if (typeof content === "string") project.files[path] = content;
    else project.assets[path] = content[0];
  }
  return project;
}

export type Fault = "full" | "stalled" | "none";

/**
 * Gives a switch for every tab of the context. While storage is `full`, every write throws as a browser's does. While it
 * is `stalled`, a write to IndexedDB never ends, as if the page had been closed before it did.
 */
export async function faultyStorage(context: BrowserContext): Promise<(page: Page, fault: Fault) => Promise<void>> {
  await context.addInitScript(() => {
    const fault = () => /fault=(\w+)/.exec(document.cookie)?.[1];
    const refuseIfFull = () => {
      if (fault() === "full") throw new DOMException("The quota has been exceeded.", "QuotaExceededError");
    };
    const [setItem, put] = [Reflect.get(Storage.prototype, "setItem"), Reflect.get(IDBObjectStore.prototype, "put")];
    Storage.prototype.setItem = function (key, value) {
      refuseIfFull();
      setItem.call(this, key, value);
    };
    IDBObjectStore.prototype.put = function (value, key) {
      refuseIfFull();
      return put.call(this, value, key);
    };
    const commit = Reflect.get(IDBTransaction.prototype, "commit");
    IDBTransaction.prototype.commit = function () {
      if (fault() !== "stalled") return commit.call(this);
      const keepBusy = () => void (this.objectStore("heads").count().onsuccess = keepBusy);
      keepBusy();
      addEventListener("pagehide", () => this.abort());
    };
  });
  return (page, fault) => page.evaluate((fault) => void (document.cookie = `fault=${fault}; path=/`), fault);
}

/** Really fills `localStorage`. */
export function fillLocalStorage(page: Page): Promise<void> {
  return page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
}
