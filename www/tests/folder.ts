// A real directory handle, from the origin's private file system, and another editor that works in it.

import type { BrowserContext, Locator, Page } from "@playwright/test";
import { expect, type Files, type Playground } from "./playground";

const NAME = "Game";

/**
 * Makes the picker give that folder. The private file system has no permissions, so a cookie withdraws them: the
 * handle then answers as a browser's does.
 */
export async function pickPrivateFolder(context: BrowserContext): Promise<void> {
  await context.addInitScript((name) => {
    // A new tab starts on a blank page, which has no file system.
    if (!isSecureContext) return;
    const isDenied = () => document.cookie.includes("denied=true");
    const showDirectoryPicker = async () => (await navigator.storage.getDirectory()).getDirectoryHandle(name, { create: true });
    Object.assign(window, { showDirectoryPicker });
    Object.assign(FileSystemHandle.prototype, {
      queryPermission: () => Promise.resolve(isDenied() ? "prompt" : "granted"),
      requestPermission: () => {
        document.cookie = "denied=false; path=/";
        return Promise.resolve("granted");
      },
    });
  }, NAME);
}

export class Folder {
  readonly mark: Locator;
  readonly bar: Locator;
  readonly dialog: Locator;
  private readonly page: Page;

  constructor(private readonly playground: Playground) {
    this.page = playground.page;
    this.mark = this.page.getByRole("status", { name: "Folder" });
    this.bar = this.page.locator(".folder-bar");
    this.dialog = this.page.getByRole("dialog", { name: "Both versions" });
  }

  /** Fills the folder, and opens it in a new page. */
  async start(files: Record<string, string | Buffer>): Promise<void> {
    await this.playground.open({ files: { "CP_Before.dsp": "" } });
    await this.write(files);
    await this.open();
  }

  async open(): Promise<void> {
    await this.playground.choose("Projects", "Open a folder");
    await this.inStep();
    await this.playground.compiled();
  }

  async inStep(): Promise<void> {
    await expect(this.mark).toHaveText("Live folder");
  }

  /** `null` deletes a file or a folder, and the empty path stands for the whole. */
  write(files: Record<string, string | Buffer | null>): Promise<void> {
    const encoded = Object.entries(files).map(([path, content]) => [path, content === null ? null : Buffer.from(content).toString("latin1")] as const);
    return this.page.evaluate(
      async ([name, files]) => {
        const write = async ([path, bytes]: (typeof files)[number]) => {
          const parts = path ? [name, ...path.split("/")] : [name];
          let folder = await navigator.storage.getDirectory();
          for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create: true });
          if (bytes === null) return folder.removeEntry(parts.at(-1)!, { recursive: true });
          const stream = await (await folder.getFileHandle(parts.at(-1)!, { create: true })).createWritable();
          await stream.write(Uint8Array.from(bytes, (it) => it.charCodeAt(0)));
          await stream.close();
        };
        for (let start = 0; start < files.length; start += 50) await Promise.all(files.slice(start, start + 50).map(write));
      },
      [NAME, encoded] as const,
    );
  }

  /** Every file, with a character for each byte. With `times`, each starts with the time of its last change. */
  read(times = false): Promise<Files> {
    const walk = ([name, times]: readonly [string, boolean]) => {
      const files: Record<string, string> = {};
      const visit = async (folder: FileSystemDirectoryHandle, path: string) => {
        for await (const entry of folder.values()) {
          if (entry instanceof FileSystemDirectoryHandle) await visit(entry, `${path}${entry.name}/`);
          if (!(entry instanceof FileSystemFileHandle) || entry.name.endsWith(".crswap")) continue;
          const file = await entry.getFile();
          files[path + entry.name] = (times ? file.lastModified : "") + Array.from(new Uint8Array(await file.arrayBuffer()), (it) => String.fromCharCode(it)).join("");
        }
      };
      return navigator.storage.getDirectory().then(async (top) => visit(await top.getDirectoryHandle(name), "").then(() => files));
    };
    // The page may be writing one of them.
    const attempt = (left: number): Promise<Files> => this.page.evaluate(walk, [NAME, times] as const).catch((error: Error) => (left > 0 ? attempt(left - 1) : Promise.reject(error)));
    return attempt(5);
  }

  /** Makes a file at the top refuse writes, as a read-only one does, until the returned function is called. */
  async lock(file: string): Promise<() => Promise<void>> {
    const stream = await this.page.evaluateHandle(
      async ([name, file]) => {
        const handle = await (await (await navigator.storage.getDirectory()).getDirectoryHandle(name)).getFileHandle(file);
        return handle.createWritable({ mode: "exclusive" } as FileSystemCreateWritableOptions);
      },
      [NAME, file] as const,
    );
    return () => stream.evaluate((stream) => stream.abort());
  }

  async withdrawPermission(): Promise<void> {
    await this.page.evaluate(() => void (document.cookie = "denied=true; path=/"));
  }
}
