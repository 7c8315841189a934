// Reads and writes a project's files by their names. No write replaces anything but the version that its caller saw.

import { site } from "../site";
import type { FromWatcher, ToWatcher } from "../workers/messages";
import { type Clues, listingAt, textAt } from "./clues";
import { ABSENT, decode, hashOf, type Version } from "./content";
import { entriesOf, fileAt, folderAt, isAtRest, lastPart, parentOf, stampOf, unlessMissing } from "./handles";
import type { FindRoots, Roots } from "./host";

/** A file that is saved while it is being read has to be read again. */
const READ_ATTEMPTS = 3;

const bytesOf = async (file: File) => new Uint8Array(await file.arrayBuffer());

export class Disk {
  private watcher?: Worker;

  private constructor(
    private readonly top: FileSystemDirectoryHandle,
    readonly roots: Roots,
    private readonly clues: Clues,
  ) {}

  static async at(top: FileSystemDirectoryHandle, findRoots: FindRoots): Promise<Disk> {
    const clues: Clues = { listings: new Map(), texts: new Map() };
    const list = async (path: string) => clues.listings.set(path, await listingAt(top, path)).get(path);
    const readText = async (path: string) => clues.texts.set(path, await textAt(top, path)).get(path);
    return new Disk(top, await findRoots(list, readText), clues);
  }

  /** Whether a later search found the same roots. If so, the watcher goes on from what that search saw. */
  isConfirmedBy(later: Disk): boolean {
    if (!this.roots.equals(later.roots)) return false;
    this.watcher?.postMessage({ clues: later.clues } satisfies ToWatcher);
    return true;
  }

  /**
   * Gives the stamp of every file, by name. After that, `changed` hears of each file that may have changed, and `doubted`
   * is called when the roots may have.
   */
  watch(changed: (names: string[]) => void, doubted: () => void, failed: () => void): Promise<Map<string, string>> {
    const watcher = (this.watcher = new Worker(site.folder.watcher, { type: "module" }));
    const send = (message: ToWatcher) => watcher.postMessage(message);
    send({ top: this.top, folders: this.roots.folders(), clues: this.clues });
    return new Promise((resolve, reject) => {
      let isListed = false;
      const fail = (error: Error) => (isListed ? failed() : reject(error));
      watcher.onerror = () => fail(new Error("the script that watches it did not load"));
      watcher.onmessage = ({ data }: MessageEvent<FromWatcher>) => {
        if ("failure" in data) return fail(data.failure);
        if ("unknown" in data) return send({ admitted: data.unknown.map(([path, isFolder]) => this.roots.admits(path, isFolder)) });
        if ("mayHaveMoved" in data) return doubted();
        if ("changed" in data) return changed(data.changed.map((path) => this.roots.nameOf(path)));
        try {
          this.roots.checkTotal(data.stamps.size, data.bytes);
          isListed = true;
          resolve(new Map([...data.stamps].map(([path, stamp]) => [this.roots.nameOf(path), stamp])));
        } catch (error) {
          fail(error as Error);
        }
      };
    });
  }

  stopWatching(): void {
    this.watcher?.terminate();
  }

  /** Throws if the folder at this path cannot be listed. */
  async check(path = ""): Promise<void> {
    await (await folderAt(this.top, path)).keys().next();
  }

  async read(name: string, isText = this.roots.isText(name)): Promise<Version | undefined> {
    for (let attempt = 1; ; attempt++) {
      try {
        return (await this.open(name, isText))?.version;
      } catch (error) {
        if (attempt === READ_ATTEMPTS) throw error;
      }
    }
  }

  /** Windows and macOS also open a file by a name that differs from its own in case. */
  async isSpelledAs(name: string): Promise<boolean> {
    for (let path = this.roots.pathOf(name), parts = name.split("/").length; path && parts > 0; path = parentOf(path), parts--) {
      const entries = await folderAt(this.top, parentOf(path)).then(entriesOf, unlessMissing);
      if (!entries?.some((entry) => entry.name === lastPart(path))) return false;
    }
    return true;
  }

  /** Writes a file, or deletes it if there are no bytes. Returns false instead if the file is no longer as `seen`. */
  async replace(name: string, seen: Version | undefined, bytes?: Uint8Array<ArrayBuffer>): Promise<boolean> {
    const path = this.roots.pathOf(name);
    // The lock keeps another tab from writing between this one's check and its write.
    return await navigator.locks.request(`passlab:file:${lastPart(path)}`, async () => {
      const old = await this.open(name, this.roots.isText(name));
      const { hash = ABSENT, mark, original } = old?.version ?? {};
      if (hash !== (seen?.hash ?? ABSENT) || mark !== seen?.mark || !original !== !seen?.original) return false;
      const handle = await fileAt(this.top, path, !old);
      const before = old?.file ?? (await handle.getFile());
      if (!old && before.size > 0) return false;
      let stream: FileSystemWritableFileStream | undefined;
      try {
        // It refuses a read-only file, which must not be deleted either. The file changes only when the stream closes.
        stream = await handle.createWritable();
        if (bytes) await stream.write(bytes);
        const isUntouched = stampOf(await handle.getFile()) === stampOf(before);
        await (isUntouched && bytes ? stream.close() : stream.abort());
        if (isUntouched && !bytes) await this.remove(path);
        return isUntouched;
      } catch (error) {
        await stream?.abort().catch(() => undefined);
        if (!old && (await handle.getFile()).size === 0) await this.remove(path);
        throw error;
      }
    });
  }

  private async open(name: string, isText: boolean): Promise<{ file: File; version: Version } | undefined> {
    const handle = await fileAt(this.top, this.roots.pathOf(name)).catch(unlessMissing);
    const file = await handle?.getFile().catch(unlessMissing);
    if (!file) return undefined;
    const limit = this.roots.sizeLimit(name);
    if (file.size > limit) throw new Error(`it is larger than the limit of ${limit >> 20} MB`);
    const stamp = isAtRest(file) ? stampOf(file) : undefined;
    const bytes = await bytesOf(file);
    return { file, version: { ...(isText ? decode(bytes) : { content: bytes, hash: hashOf(bytes) }), stamp } };
  }

  /** Also removes the folders that this leaves empty, up to a source root. */
  private async remove(path: string): Promise<void> {
    const removeEntry = async (path: string) => (await folderAt(this.top, parentOf(path))).removeEntry(lastPart(path));
    await removeEntry(path);
    const roots = this.roots.folders();
    try {
      for (let folder = parentOf(path); folder && !roots.includes(folder); folder = parentOf(folder)) await removeEntry(folder);
    } catch {
      // The browser refuses to remove a folder that holds anything.
    }
  }
}

/** Why an operation on a file failed, as the end of a sentence. */
export function causeOf(error: unknown): string {
  const causes: Record<string, string> = {
    NoModificationAllowedError: "it is read-only, or another program has locked it",
    NotAllowedError: "the browser has no permission",
    NotReadableError: "the system refuses to read it",
    QuotaExceededError: "the disk is full",
    TypeMismatchError: "a file and a folder would have the same name",
  };
  return error instanceof Error ? (causes[error.name] ?? error.message.replace(/\.$/, "")) : String(error);
}
