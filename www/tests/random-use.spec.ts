// Plays random sequences of what users do, against a plain model of what the page must then hold.
// PASSLAB_SEEDS=50 plays more of them.

import { Folder, pickPrivateFolder } from "./folder";
import { expect, type Files, Playground, test } from "./playground";
import { TINT } from "./projects";
import { type Fault, faultyStorage, readRecord, type SavedProject } from "./storage";

test.use({ webgpu: false });

const STEPS = 45;
/** Each of these waits for a write to the disk. */
const STEPS_IN_A_FOLDER = 20;
const PIPELINE = `${TINT}buffer Extra : R8(Export = false);\nhlsl\n{\n#include "Lib/Shared0.ush"\n}\n`;
const SCENE = "[view]\nloop_budget = 1000 # mine\n";
const ERRORS = [["Result = Texel", "Result = Oops + Texel"], ["pass Keep", "buffer Oops : ; pass Keep"]] as const;

interface State {
  files: Files;
  /** What each pipeline runs with: its tuned Gain, or else the default in its text. */
  gains: Record<string, number>;
}

const pipelinesOf = (files: Files) => Object.keys(files).filter((path) => path.endsWith(".dsp"));
const defaultGain = (text: string) => Number(/Gain = ([\d.]+)/.exec(text)![1]);

function stateOf({ files, tunings }: Pick<SavedProject, "files" | "tunings">): State {
  const gain = (path: string) => (tunings[path]?.values?.Gain as number | undefined) ?? defaultGain(files[path]!);
  return { files, gains: Object.fromEntries(pipelinesOf(files).map((path) => [path, gain(path)])) };
}

class Player {
  /** By id. That of the open project may be behind another tab's, or ahead of storage. */
  private readonly projects = new Map<string, State>();
  private readonly unsaved = new Set<string>();
  private state!: State;
  private undone: State[] = [];
  private done: State[] = [];
  /** The states that a change on disk has followed. */
  private readonly beforeDisk = new Set<State>();
  private isFull = false;
  private counter = 0;

  constructor(
    private readonly playground: Playground,
    private readonly setStorage: (fault: Fault) => Promise<void>,
    private seed: number,
    /** The project follows it, and is then the only one. */
    private readonly folder?: Folder,
  ) {}

  private get page() {
    return this.playground.page;
  }

  private async id(): Promise<string> {
    return (await this.page.evaluate(() => location.hash)).replace("#project=", "");
  }

  pick<T>(options: readonly T[]): T {
    this.seed = (this.seed * 48271) % 0x7fffffff;
    return options[(this.seed >> 8) % options.length]!;
  }

  /** Each returns false if it cannot be done now. */
  readonly actions: Record<string, () => Promise<unknown>> = {
    type: async () => {
      const path = await this.open(Object.keys(this.state.files));
      const line = `${path.endsWith(".toml") ? "#" : "//"} typed ${++this.counter}\n`;
      await this.playground.editor.press("Control+Home");
      await this.playground.append(line);
      await this.change(({ files }) => (files[path] += line));
    },
    "break or repair": async () => {
      const path = await this.open(pipelinesOf(this.state.files));
      const [good, bad] = this.pick(ERRORS);
      const [from, to] = this.state.files[path]!.includes(bad) ? [bad, good] : [good, bad];
      await this.playground.replace(from, to);
      await this.change(({ files }) => (files[path] = files[path]!.replace(from, to)));
    },
    tune: async () => {
      const [path, gain] = [await this.details(), ++this.counter + 0.5];
      await this.playground.enter("Gain", gain);
      await this.change(({ gains }) => (gains[path] = gain));
    },
    adopt: async () => {
      const path = this.pick(pipelinesOf(this.state.files));
      if (this.state.gains[path] === defaultGain(this.state.files[path]!)) return false;
      await this.details([path]);
      await this.playground.button("Adopt Into Source").click();
      return this.change(({ files, gains }) => (files[path] = files[path]!.replace(/Gain = [\d.]+/, `Gain = ${gains[path]}`)));
    },
    "tick Export": async () => {
      const path = await this.details();
      const isOn = this.state.files[path]!.includes("Export = true");
      await (await this.playground.section("buffer Extra")).getByLabel("Export", { exact: true }).setChecked(!isOn);
      await this.change(({ files }) => (files[path] = files[path]!.replace(`Export = ${isOn}`, `Export = ${!isOn}`)));
    },
    "change the scene": async () => {
      const budget = 1000 + ++this.counter;
      await this.page.getByRole("tab", { name: "Scene" }).click();
      await this.playground.enter("Loop budget", budget);
      await this.change(({ files }) => (files["scene.toml"] = files["scene.toml"]!.replace(/= \d+/, `= ${budget}`)));
    },
    rename: async () => {
      const from = this.pick(Object.keys(this.state.files).filter((path) => path !== "scene.toml"));
      const to = from.replace(/\d+/, String(++this.counter));
      await this.playground.renameFile(from, to);
      await this.change((state) => {
        const moved = <T>(values: Record<string, T>) => Object.entries(values).map(([path, value]) => [path === from ? to : path, value] as const);
        state.files = Object.fromEntries(moved(state.files).map(([path, text]) => [path, text.replace(`"${from}"`, `"${to}"`)]));
        state.gains = Object.fromEntries(moved(state.gains));
      });
    },
    delete: async () => {
      const pipelines = pipelinesOf(this.state.files);
      if (pipelines.length < 2) return false;
      const path = this.pick(pipelines);
      await (await this.playground.showTree()).getByTitle(path, { exact: true }).press("Delete");
      return this.change(({ files, gains }) => [files, gains].forEach((values) => delete values[path]));
    },
    import: async () => {
      const shared = Object.keys(this.state.files).find((path) => path.startsWith("Lib/"))!;
      const [path, text] = [`CP_${++this.counter}.dsp`, `// imported ${this.counter}\n`];
      const pipeline = PIPELINE.replace("Lib/Shared0.ush", shared);
      await this.playground.drop({ [path]: pipeline, [shared.replace("Lib/", "")]: text });
      await expect(this.playground.editor).toHaveAttribute("aria-label", `Source of ${path}`);
      await this.change(({ files, gains }) => Object.assign(files, { [path]: pipeline, [shared]: text }) && (gains[path] = 1));
    },
    "save on disk": async () => {
      if (!this.folder) return false;
      const path = this.pick(Object.keys(this.state.files));
      const text = `${this.state.files[path]}${path.endsWith(".toml") ? "#" : "//"} on disk ${++this.counter}\n`;
      await this.folder.write({ [path]: this.pick([text, "", null]) });
      return this.changeOnDisk({ [path]: text }, ({ files }) => (files[path] = text));
    },
    "rename on disk": async () => {
      if (!this.folder) return false;
      const [from, to] = [this.pick(pipelinesOf(this.state.files)), `CP_${++this.counter}.dsp`];
      await this.folder.write({ [from]: null });
      return this.changeOnDisk({ [to]: this.state.files[from]! }, ({ files, gains }) => {
        [files[to], gains[to]] = [files[from]!, gains[from]!];
        for (const values of [files, gains]) delete values[from];
      });
    },
    undo: () => this.undo(),
    "undo again": () => this.undo(),
    redo: () => this.replay(this.playground.redo, this.undone, this.done),
    duplicate: async () => {
      if (this.folder) return false;
      const before = await this.id();
      await this.playground.choose("Projects", "Duplicate");
      await expect.poll(() => this.id()).not.toBe(before);
      this.arrive(this.state);
      await this.store();
    },
    "switch project": async () => {
      const present = await this.id();
      const others = [...this.projects.keys()].filter((id) => id !== present);
      if (others.length === 0) return false;
      const [id, name] = [this.pick(others), await this.page.getByLabel("Project name").inputValue()];
      await this.page.evaluate((id) => (location.hash = `#project=${id}`), id);
      await expect(this.page.getByLabel("Project name")).not.toHaveValue(name);
      return this.arrive(this.projects.get(id)!);
    },
    reload: async () => {
      if (this.unsaved.size > 0) return false;
      await this.playground.reload();
      return this.arrive(this.projects.get(await this.id())!);
    },
    "second tab": async () => {
      if (this.isFull || this.folder) return false;
      const [other, id] = [new Playground(await this.page.context().newPage()), await this.id()];
      await other.open(`#project=${id}`);
      if (this.pick([true, false])) {
        const [state, line] = [structuredClone(this.projects.get(id)!), `# other tab ${++this.counter}\n`];
        await other.openFile("scene.toml");
        await other.append(line);
        state.files["scene.toml"] += line;
        this.projects.set(id, state);
        await other.saved();
      }
      return other.page.close();
    },
    "fill or free storage": async () => {
      this.isFull = !this.isFull;
      await this.setStorage(this.isFull ? "full" : "none");
      this.unsaved.clear();
    },
  };

  async start(): Promise<void> {
    const files = { "CP_0.dsp": PIPELINE, "CP_00.dsp": PIPELINE, "Lib/Shared0.ush": "", "scene.toml": SCENE };
    await (this.folder ? this.folder.start(files) : this.playground.open({ files }));
    await this.playground.editor.press("Control+s");
    await expect(this.page).toHaveURL(/#project=/);
    this.arrive(stateOf({ files, tunings: {} }));
    await this.store();
    await this.check();
  }

  async check(): Promise<void> {
    await expect(this.playground.status).toHaveText(this.unsaved.size > 0 ? "Not saved" : "Saved");
    await this.playground.compiled();
    const { files, open, pipeline = open, values, tunings } = await this.playground.shared();
    expect(stateOf({ files, tunings: { ...(tunings as object), [pipeline as string]: { values } } as SavedProject["tunings"] })).toEqual(this.state);
    if (this.folder) {
      await this.folder.inStep();
      expect(await this.folder.read()).toEqual(this.state.files);
    }
    await expect.poll(() => this.playground.asksBeforeClosing()).toBe(this.unsaved.size > 0);
    for (const [id, state] of this.projects) {
      if (!this.unsaved.has(id)) expect(stateOf(await readRecord(this.page, id))).toEqual(state);
    }
  }

  private async open(paths: string[]): Promise<string> {
    const path = this.pick(paths);
    await this.playground.openFile(path);
    await expect(this.playground.editor).toHaveAttribute("aria-label", `Source of ${path}`);
    await this.playground.compiled();
    return path;
  }

  private async details(paths = pipelinesOf(this.state.files)): Promise<string> {
    await this.page.getByRole("tab", { name: "Details" }).click();
    return this.open(paths);
  }

  private arrive(state: State): void {
    [this.state, this.done, this.undone] = [state, [], []];
  }

  private async change(change: (state: State) => unknown): Promise<void> {
    const next = structuredClone(this.state);
    change(next);
    this.done.push(this.state);
    this.undone = [];
    await this.become(next);
  }

  private async changeOnDisk(files: Files, change: (state: State) => unknown): Promise<void> {
    await this.folder!.write(files);
    await expect.poll(async () => (await this.playground.shared()).files).toMatchObject(files);
    this.beforeDisk.add(this.state);
    await this.change(change);
  }

  /** Undoing a change on disk must leave the disk as it is, and ask. */
  private async undo(): Promise<boolean> {
    if (!this.beforeDisk.has(this.done.at(-1)!)) return this.replay(this.playground.undo, this.done, this.undone);
    await this.playground.undo.click();
    await expect(this.folder!.bar).toContainText("changed both here and on disk");
    expect(await this.folder!.read()).toEqual(this.state.files);
    await this.playground.redo.click();
    return true;
  }

  private async replay(button: Playground["undo"], from: State[], to: State[]): Promise<boolean> {
    if (from.length === 0) return false;
    await button.click();
    to.push(this.state);
    await this.become(from.pop()!);
    return true;
  }

  /** If another tab has changed the project, this one must go on under a new address. */
  private async become(next: State): Promise<void> {
    const isOutdated = ![...this.projects.values()].includes(this.state);
    if (isOutdated) await expect.poll(async () => this.projects.has(await this.id())).toBe(false);
    this.state = next;
    await this.store();
  }

  private async store(): Promise<void> {
    const id = await this.id();
    this.state = structuredClone(this.state);
    this.projects.set(id, this.state);
    if (this.isFull) this.unsaved.add(id);
  }
}

const SEEDS = Number(process.env.PASSLAB_SEEDS ?? 3);

for (const [place, seeds, steps] of [["the browser", SEEDS, STEPS], ["a folder", Math.ceil(SEEDS / 3), STEPS_IN_A_FOLDER]] as const) {
  for (let seed = 1; seed <= seeds; seed++) {
    test(`no text or value is lost in ${place}, and the status is true: seed ${seed}`, async ({ context, page, playground }) => {
      test.slow();
      const setStorage = await faultyStorage(context);
      await pickPrivateFolder(context);
      const player = new Player(playground, (fault) => setStorage(page, fault), seed * 7_654_321, place === "a folder" ? new Folder(playground) : undefined);
      await player.start();
      for (let step = 0; step < steps; ) {
        const name = player.pick(Object.keys(player.actions));
        await test.step(`${step}: ${name}`, async () => {
          if ((await player.actions[name]!()) === false) return;
          await player.check();
          step++;
        });
      }
    });
  }
}
