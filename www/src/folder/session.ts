// Keeps the open project and its folder the same.
//
// Each file has three versions: the page's, the disk's, and the *base*, on which those two last agreed. The side that
// still has the base takes the other's version. If neither has it, both stay as they are until the user chooses.
//
// The page's version is an ordinary saved project, so it outlasts a reload whatever the folder does. The bases are
// stored only while the project's record is up to date. Older bases can at worst cause a needless question, but newer
// ones would make an old copy look like an edit.

import { folderLinks } from "../storage";
import { ABSENT, encode, hashOf, needsConversion, type Version } from "./content";
import { causeOf, Disk } from "./disk";
import { forEach } from "./handles";
import type { Content, FindRoots, Host, Link } from "./host";
import { type Choices, type Outage, type Problem, View } from "./view";

/** In milliseconds. Keys that come within this time share a write. */
const WRITE_DELAY = 300;
/** Editors empty or remove a file for a moment as they save it, so either is believed only after this long. */
const SETTLE_DELAY = 300;
const MOST_SETTLE_WAITS = 5;
const RETRY_DELAY = 1000;
/** For a failure that takes long to find, such as a folder with too many files. */
const LONG_RETRY_DELAY = 15_000;
/** A base that no version has, so that any difference is a conflict. */
const UNKNOWN = "?";

const sleep = (delay: number) => new Promise((resolve) => setTimeout(resolve, delay));

interface Permissions {
  queryPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
  requestPermission(options: { mode: "readwrite" }): Promise<PermissionState>;
}

interface Write {
  name: string;
  /** Without it, the file is deleted. */
  content?: Content;
  hash: string;
  /** The version whose encoding it gets. */
  like?: Version;
}

export class Session implements Choices {
  isClosed = false;
  private readonly view: View;
  private readonly listeners = new AbortController();
  private disk?: Disk;
  private outage?: Outage;
  /** The disk's versions, as they were last read or written. */
  private readonly onDisk = new Map<string, Version | undefined>();
  /** By name, the file's last version on disk, also after it was deleted or renamed. It gives a new file its encoding. */
  private readonly lastSeen = new Map<string, Version>();
  /** By the new name of a file that was renamed in the page, its name on disk. */
  private readonly origins = new Map<string, string>();
  /** By a name in lower case, each way that it has been spelled. */
  private readonly spellings = new Map<string, Set<string>>();
  /** The files to read again. */
  private readonly stale = new Set<string>();
  /** The files on which the two sides may differ. */
  private readonly unsettled = new Set<string>();
  /** Those of them that were edited in this tab. */
  private readonly unwritten = new Set<string>();
  /** The files that the user allows to become UTF-8. */
  private readonly convertible = new Set<string>();
  private readonly problems = new Map<string, Problem>();
  /** The id under which the link is stored as it is now. */
  private storedAs?: string;
  private turn = Promise.resolve();
  private next?: { time: number; timer: ReturnType<typeof setTimeout> };
  private isQueued = false;
  private isPutting = false;
  private mayHaveMoved = false;

  constructor(
    private readonly host: Host,
    private readonly findRoots: FindRoots,
    private readonly link: Link,
    isTrusted: boolean,
  ) {
    this.view = new View(link.handle.name, this);
    if (!isTrusted) for (const name of [...link.bases.keys(), ...host.names()]) this.distrust(name);
    const { signal } = this.listeners;
    addEventListener("beforeunload", (event) => this.unwritten.size > 0 && event.preventDefault(), { signal });
    addEventListener("focus", () => this.findRootsAgain(), { signal });
    this.show();
    this.schedule(0);
  }

  edited(names: string[], moves: [string, string][], undoesDisk: boolean): void {
    if (this.isPutting || this.isClosed) return;
    const origins = moves.map(([from, to]) => [to, this.origins.get(from) ?? from] as const);
    for (const [to, origin] of origins) this.origins.set(to, origin);
    for (const name of names) {
      this.unwritten.add(name);
      this.unsettled.add(name);
      if (!this.onDisk.has(name)) this.suspect(name);
      // One Ctrl+Z too many must not overwrite what another editor has saved.
      if (undoesDisk) this.distrust(name);
    }
    this.show();
    this.schedule(undoesDisk || names.length === 0 ? 0 : WRITE_DELAY);
  }

  /** Writes the last edits. It takes nothing more from the disk. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    this.stop();
    await this.turn;
    if (this.unwritten.size > 0) await this.pass();
    else await this.store();
    this.disk?.stopWatching();
    this.host.free();
  }

  keepDisk(problems: Problem[]): void {
    for (const { name, disk } of problems) this.setBase(name, disk?.hash ?? ABSENT);
    this.put(problems.map(({ name, disk }) => [name, disk?.content]), "taking the version on disk", true);
    this.decided(problems);
  }

  keepPage(problems: Problem[]): void {
    // The disk's version passes through the project's history, from which Undo brings it back.
    const replaced = problems.filter(({ disk }) => disk);
    const own = replaced.map(({ name }): [string, Content?] => [name, this.host.content(name)]);
    this.put(replaced.map(({ name, disk }) => [name, disk!.content]), "taking the version on disk", true);
    this.put(own, "keeping the page's version", false);
    for (const { name, disk } of problems) this.setBase(name, disk?.hash ?? ABSENT);
    this.decided(problems);
  }

  convert(problems: Problem[]): void {
    for (const { name } of problems) this.convertible.add(name);
    this.decided(problems);
  }

  async allow(): Promise<void> {
    await (this.link.handle as unknown as Permissions).requestPermission({ mode: "readwrite" }).catch(() => undefined);
    this.schedule(0);
  }

  async leave(): Promise<void> {
    const id = this.storedAs ?? this.host.writtenId();
    this.stop();
    await this.turn;
    this.disk?.stopWatching();
    if (id !== undefined) await folderLinks((database) => database.delete("links", id)).catch(() => undefined);
    this.host.free();
  }

  private stop(): void {
    this.isClosed = true;
    this.listeners.abort();
    this.view.remove();
  }

  private decided(problems: Problem[]): void {
    for (const { name } of problems) {
      this.problems.delete(name);
      this.unwritten.add(name);
    }
    this.show();
    this.schedule(0);
  }

  private show(): void {
    if (this.isClosed) return;
    const isBusy = !this.disk || [...this.unwritten].some((name) => !this.problems.has(name));
    this.view.show({ outage: this.outage, problems: [...this.problems.values()], isBusy });
  }

  /** Passes run one at a time, and the earliest wish for one counts. */
  private schedule(delay: number): void {
    const time = performance.now() + delay;
    if (this.isClosed || (this.next && this.next.time <= time)) return;
    clearTimeout(this.next?.timer);
    const enqueue = () => {
      this.next = undefined;
      if (this.isQueued) return;
      this.isQueued = true;
      this.turn = this.turn.then(async () => {
        this.isQueued = false;
        if (!this.isClosed) await this.pass();
      });
    };
    this.next = { time, timer: setTimeout(enqueue, delay) };
  }

  private async pass(): Promise<void> {
    try {
      const disk = await this.connect();
      await this.readStale(disk);
      // A folder that has gone must not be taken for one whose files were deleted.
      await this.checkAccess(disk);
      this.outage = undefined;
      await this.write(disk, this.compare());
    } catch (error) {
      this.disconnect();
      const name = error instanceof Error ? error.name : "";
      this.outage = name === "NotAllowedError" ? { kind: "permission" } : name === "NotFoundError" ? { kind: "gone" } : { kind: "other", cause: causeOf(error) };
    }
    const isStored = await this.store();
    this.show();
    if (this.outage?.kind === "other") this.schedule(LONG_RETRY_DELAY);
    else if (this.outage || !isStored || [...this.problems.values()].some(({ cause }) => cause)) this.schedule(RETRY_DELAY);
  }

  private findRootsAgain(): void {
    this.mayHaveMoved = true;
    this.schedule(0);
  }

  private async connect(): Promise<Disk> {
    if (this.disk && !this.mayHaveMoved) return this.disk;
    this.mayHaveMoved = false;
    await this.checkAccess();
    const disk = await Disk.at(this.link.handle, this.findRoots);
    if (this.disk?.isConfirmedBy(disk)) return this.disk;
    const root = disk.roots.root();
    // The root may move, but a project that had one does not become a plain folder.
    if (this.link.root && !root) throw new DOMException("", "NotFoundError");
    this.host.noteRoots(disk.roots, root !== this.link.root);
    if (root !== this.link.root) {
      [this.link.root, this.storedAs] = [root, undefined];
      // They are those of other files.
      this.link.stamps.clear();
    }
    this.disconnect();
    this.onDisk.clear();
    const changed = (names: string[]) => {
      names.forEach((name) => this.suspect(name));
      this.schedule(0);
    };
    const doubted = () => {
      // The settings may be in the middle of a save.
      setTimeout(() => this.findRootsAgain(), SETTLE_DELAY);
    };
    const failed = () => {
      this.disconnect();
      this.schedule(0);
    };
    try {
      const stamps = await disk.watch(changed, doubted, failed);
      // Reading thousands of files again would hold up the first real change for seconds.
      const isAsLeft = (name: string) =>
        stamps.has(name) && stamps.get(name) === this.link.stamps.get(name) && hashOf(this.host.content(name)) === this.link.bases.get(name);
      for (const name of new Set([...stamps.keys(), ...this.link.bases.keys(), ...this.host.names(), ...this.unsettled])) {
        if (isAsLeft(name) && !this.unsettled.has(name)) this.spellingsOf(name);
        else this.suspect(name);
      }
    } catch (error) {
      disk.stopWatching();
      throw error;
    }
    return (this.disk = disk);
  }

  private disconnect(): void {
    this.disk?.stopWatching();
    this.disk = undefined;
  }

  private async checkAccess(disk?: Disk): Promise<void> {
    const permission = await (this.link.handle as unknown as Permissions).queryPermission({ mode: "readwrite" });
    if (permission !== "granted") throw new DOMException("", "NotAllowedError");
    await (disk ? disk.check(this.link.root) : this.link.handle.keys().next());
  }

  private suspect(name: string): void {
    for (const spelling of this.spellingsOf(name)) this.stale.add(spelling);
  }

  /** Adds this one to them. */
  private spellingsOf(name: string): Set<string> {
    const spellings = this.spellings.get(name.toLowerCase()) ?? new Set();
    this.spellings.set(name.toLowerCase(), spellings.add(name));
    return spellings;
  }

  private hasTwin(name: string): boolean {
    return this.spellingsOf(name).size > 1;
  }

  private async readStale(disk: Disk): Promise<void> {
    const doubted = new Set<string>();
    for (const [name, { kind }] of this.problems) if (kind === "unreadable") this.stale.add(name);
    for (let waits = 0; ; waits++) {
      const [names, known] = [[...this.stale], doubted.size];
      this.stale.clear();
      await forEach(names, async (name) => {
        try {
          const version = this.hasTwin(name) && !(await disk.isSpelledAs(name)) ? undefined : await disk.read(name);
          const before = this.onDisk.has(name) ? this.onDisk.get(name)?.hash : this.link.bases.get(name);
          if (!version?.content.length && before !== undefined && before !== version?.hash) doubted.add(name);
          this.saw(name, version);
          if (this.problems.get(name)?.kind === "unreadable") this.problems.delete(name);
        } catch (error) {
          this.onDisk.delete(name);
          this.problems.set(name, { kind: "unreadable", name, cause: causeOf(error) });
        }
        this.unsettled.add(name);
      });
      if (doubted.size === known || waits === MOST_SETTLE_WAITS) return;
      await sleep(SETTLE_DELAY);
      doubted.forEach((name) => this.stale.add(name));
    }
  }

  private saw(name: string, version: Version | undefined): void {
    this.onDisk.set(name, version);
    if (version) this.lastSeen.set(name, version);
  }

  /** Takes what only the disk has changed, and returns what only the page has. It never waits, so no key comes between. */
  private compare(): Write[] {
    const taken: [string, Content?][] = [];
    const writes: Write[] = [];
    const canTake = !this.isClosed && this.host.isOpen();
    for (const name of this.unsettled) {
      if (!this.onDisk.has(name)) continue;
      const [disk, content] = [this.onDisk.get(name), this.host.content(name)];
      const [diskHash, hash] = [disk?.hash ?? ABSENT, hashOf(content)];
      // A reload came between a write and the note of it.
      if (this.link.writing.get(name) === diskHash) this.setBase(name, diskHash);
      const base = this.link.bases.get(name) ?? ABSENT;
      if (hash === diskHash) {
        this.settle(name, hash);
      } else if (diskHash === base) {
        writes.push({ name, content, hash });
      } else if (hash !== base) {
        this.problems.set(name, { kind: "conflict", name, page: content, disk });
      } else if (canTake) {
        taken.push([name, disk?.content]);
        this.settle(name, diskHash);
      }
    }
    if (taken.length > 0) this.put(taken, `the change on disk to ${taken.length === 1 ? taken[0]![0] : `${taken.length} files`}`, true);
    // A rename from before a reload is known only by its content.
    const deleted = new Map(writes.filter(({ hash }) => hash === ABSENT).map(({ name }) => [this.onDisk.get(name)!.hash, this.onDisk.get(name)]));
    return writes.map((write) => ({ ...write, like: this.onDisk.get(write.name) ?? this.lastSeen.get(this.origins.get(write.name) ?? write.name) ?? deleted.get(write.hash) }));
  }

  private async write(disk: Disk, writes: Write[]): Promise<void> {
    if (writes.length === 0) return;
    for (const { name, hash } of writes) this.link.writing.set(name, hash);
    this.storedAs = undefined;
    await this.store();
    const isNew = ({ name, content }: Write) => content !== undefined && !this.onDisk.get(name);
    const created = new Set(writes.filter(isNew).map(({ name }) => name.toLowerCase()));
    const deletions = writes.filter(({ content }) => content === undefined);
    // A rename that only changes case has to free the name first. Any other keeps the old file until the new is written.
    const makesRoom = ({ name }: Write) => created.has(name.toLowerCase());
    const mayLoseBytes = writes.some((write) => isNew(write) && this.needsConsent(write));
    if (!mayLoseBytes) for (const write of deletions.filter(makesRoom)) await this.writeOne(disk, write);
    let isComplete = true;
    await forEach(writes.filter(({ content }) => content !== undefined), async (write) => {
      const wasNew = isNew(write);
      if (!(await this.writeOne(disk, write)) && wasNew) isComplete = false;
    });
    if (isComplete) for (const write of deletions.filter((write) => !makesRoom(write))) await this.writeOne(disk, write);
    this.link.writing.clear();
    // The first file of an Unreal project makes its source root.
    this.mayHaveMoved ||= this.link.root === undefined;
    if (this.mayHaveMoved) this.schedule(RETRY_DELAY);
    this.storedAs = undefined;
    if (this.problems.size > 0) await this.checkAccess(disk);
  }

  private needsConsent({ name, content, like }: Write): boolean {
    return content !== undefined && needsConversion(content, like) && !this.convertible.has(name);
  }

  private async writeOne(disk: Disk, write: Write): Promise<boolean> {
    const { name, content, hash, like } = write;
    const sides = { name, page: content, disk: this.onDisk.get(name) };
    if (this.needsConsent(write)) {
      this.problems.set(name, { kind: "encoding", ...sides });
      return false;
    }
    try {
      const bytes = content === undefined ? undefined : encode(content, like);
      if (!(await disk.replace(name, sides.disk, bytes))) {
        if (!sides.disk && this.hasTwin(name)) throw new Error("the disk does not tell its name from that of another file");
        this.suspect(name);
        this.schedule(0);
        return false;
      }
      this.saw(name, content === undefined ? undefined : { content, hash, mark: like?.mark, original: bytes === like?.original ? bytes : undefined });
    } catch (error) {
      this.problems.set(name, { kind: "unwritable", ...sides, cause: causeOf(error) });
      return false;
    }
    // An undo during the write may have asked for a choice, which the write must not answer.
    if (this.link.bases.get(name) !== UNKNOWN) this.setBase(name, hash);
    this.problems.delete(name);
    if (hashOf(this.host.content(name)) === hash) this.settle(name, hash);
    return true;
  }

  private put(files: [string, Content?][], label: string, isFromDisk: boolean): void {
    this.isPutting = true;
    try {
      this.host.put(files, label, isFromDisk);
    } finally {
      this.isPutting = false;
    }
    // Beside another tab, the change may have given the project a new id.
    this.storedAs = undefined;
  }

  private settle(name: string, hash: string): void {
    this.setBase(name, hash);
    const stamp = this.onDisk.get(name)?.stamp;
    if (stamp && stamp !== this.link.stamps.get(name)) {
      this.link.stamps.set(name, stamp);
      this.storedAs = undefined;
    }
    for (const names of [this.unsettled, this.unwritten, this.origins, this.convertible, this.problems]) names.delete(name);
  }

  private distrust(name: string): void {
    this.setBase(name, UNKNOWN);
  }

  private setBase(name: string, hash: string): void {
    const { bases, stamps, writing } = this.link;
    if (!writing.delete(name) && (bases.get(name) ?? ABSENT) === hash) return;
    this.storedAs = undefined;
    stamps.delete(name);
    if (hash === ABSENT) bases.delete(name);
    else bases.set(name, hash);
  }

  /** Returns whether the stored link is up to date. */
  private async store(): Promise<boolean> {
    // The record follows a change within milliseconds, unless it is large or storage fails.
    for (let waits = 0; waits < 5 && this.host.writtenId() === undefined; waits++) await sleep(20);
    const id = this.host.writtenId();
    if (id === undefined) return false;
    if (id === this.storedAs) return true;
    this.storedAs = id;
    const link = { ...this.link, bases: new Map(this.link.bases), stamps: new Map(this.link.stamps), writing: new Map(this.link.writing) };
    await folderLinks((database) => database.put("links", link, id)).catch(() => (this.storedAs = undefined));
    return this.storedAs === id;
  }
}
