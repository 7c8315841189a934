import { unzipSync } from "fflate";
import { Folder, pickPrivateFolder } from "./folder";
import { expect, PARTS, Playground, test as base } from "./playground";
import { png, TINT } from "./projects";
import { faultyStorage } from "./storage";

const test = base.extend<{ folder: Folder }>({
  folder: async ({ context, playground }, use) => {
    await pickPrivateFolder(context);
    await use(new Folder(playground));
  },
});

test.use({ webgpu: false });

const FILES = { "CP_Tint.dsp": TINT, "A.ush": "// a\n", "scene.toml": "[view]\neffects = []\n" };
const BRIGHTER = TINT.replace("Texel * Amount", "Texel * Amount * 2");

test("an Unreal project opens from its roots, untouched, and follows every kind of outside change", async ({ context, page, playground, folder }) => {
  const root = "DreamSource/Shader";
  const others = { "Game.uproject": "{}", "Content/B.png": png(1, 1), "Intermediate/C.h": "", "Plugins/Art/Kit/Toon.uplugin": "{}" };
  await context.addInitScript(() => {
    const values = Reflect.get(FileSystemDirectoryHandle.prototype, "values");
    FileSystemDirectoryHandle.prototype.values = function () {
      sessionStorage.setItem(`listed ${this.name}`, "");
      return values.call(this);
    };
  });
  await playground.open({ files: { "CP_Before.dsp": "" } });
  await folder.write({ ...others, [`${root}/CP_Tint.dsp`]: TINT, "Plugins/Art/Kit/Shaders/K.ush": "// k" });
  const before = await folder.read(true);
  await page.evaluate(() => sessionStorage.clear());
  await folder.open();
  expect(await page.evaluate(() => ["Game", "Content", "Intermediate"].filter((name) => `listed ${name}` in sessionStorage))).toEqual(["Game"]);
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "Plugins/Toon/Shaders/K.ush": "// k" });
  await page.getByRole("tab", { name: "Details" }).click();
  await playground.enter("Gain", 1.5);
  const zip = await playground.download(() => playground.button("Export").click());
  expect(Object.keys(unzipSync(zip.bytes))).toContain(`${root}/CP_Tint.dsp`);
  expect(await folder.read(true)).toEqual(before);

  // One editor empties the file first, and another removes it.
  for (const [between, text] of [["", BRIGHTER], [null, `${BRIGHTER}// again\n`]] as const) {
    await folder.write({ [`${root}/CP_Tint.dsp`]: between });
    await folder.write({ [`${root}/CP_Tint.dsp`]: text });
    await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(text);
    await expect(playground.undo).toHaveAttribute("title", "Undo the change on disk to CP_Tint.dsp");
  }
  await expect(playground.editor).toContainText("Amount * 2");

  await folder.write({ [`${root}/CP_Tint.dsp`]: null, [`${root}/Fx/CP_Moved.dsp`]: `${BRIGHTER}// again\n`, [`${root}/Noise.png`]: png(3, 2) });
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of Fx/CP_Moved.dsp");
  await expect.poll(async () => Object.keys((await playground.record()).assets)).toEqual(["Noise.png"]);
  expect((await playground.record()).tunings).toEqual({ "Fx/CP_Moved.dsp": { values: { Gain: 1.5 } } });

  await playground.openFile("Plugins/Toon/Shaders/K.ush");
  await playground.append("!");
  await folder.inStep();
  expect((await folder.read())["Plugins/Art/Kit/Shaders/K.ush"]).toBe("// k!");
});

test("a new plugin, a renamed one and a moved source root are followed, also by the export", async ({ playground, folder }) => {
  const exported = async () => Object.keys(unzipSync((await playground.download(() => playground.button("Export").click())).bytes)).sort();
  const shows = (files: Record<string, string>) => expect.poll(() => playground.saved()).toEqual(files);
  const kit = "Plugins/Market/Kit 1.2";
  await folder.start({ "Game.uproject": "{}", "DShader/CP_Tint.dsp": TINT, "Art/Fx/CP_Bright.dsp": BRIGHTER });

  await folder.write({ [`${kit}/Kit.uplugin`]: "{}", [`${kit}/Shaders/K.ush`]: "// k" });
  await shows({ "CP_Tint.dsp": TINT, "Plugins/Kit/Shaders/K.ush": "// k" });
  await folder.write({ [`${kit}/Kit.uplugin`]: null, [`${kit}/Toon.uplugin`]: "{}" });
  await shows({ "CP_Tint.dsp": TINT, "Plugins/Toon/Shaders/K.ush": "// k" });
  await folder.write({ "Config/DefaultDreamSource.ini": "[/Script/DreamShader.DreamShaderSourceSettings]\nSourceDirectory=Art/Fx\n" });
  await shows({ "CP_Bright.dsp": BRIGHTER, "Plugins/Toon/Shaders/K.ush": "// k" });
  expect(await exported()).toEqual(["Art/Fx/CP_Bright.dsp", `${kit}/Shaders/K.ush`, `${kit}/Toon.passlab-plugin`]);

  await folder.write({ Plugins: null });
  await shows({ "CP_Bright.dsp": BRIGHTER });
  await folder.inStep();
  expect(Object.keys(await folder.read()).sort()).toEqual(["Art/Fx/CP_Bright.dsp", "Config/DefaultDreamSource.ini", "DShader/CP_Tint.dsp", "Game.uproject"]);
});

test("edits keep each file's encoding and line ends, and bytes that are not UTF-8 need consent", async ({ playground, folder }) => {
  const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
  const forms: Record<string, (end: string) => Buffer> = {
    "Bom.ush": (end) => Buffer.from(`\ufeff// 中\r\n${end}`),
    "Little.ush": (end) => utf16(`// 😀\r\n${end}`),
    "Big.ush": (end) => utf16(`// 😀\r\n${end}`).swap16(),
    "Mixed.ush": (end) => Buffer.from(`// a\r\n// b\n// c\r// d\n${end}`),
  };
  const latin = "// caf\xe9\n";
  await folder.start({ ...FILES, ...Object.fromEntries(Object.entries(forms).map(([name, form]) => [name, form("")])), "Latin.ush": Buffer.from(latin, "latin1") });
  for (const name of Object.keys(forms)) {
    await playground.openFile(name);
    await playground.append("// x\n");
  }
  await playground.renameFile("Little.ush", "Lib/Little.ush");
  await playground.renameFile("Latin.ush", "Lib/Latin.ush");
  const expected = Object.fromEntries(Object.entries(forms).map(([name, form]) => [name.replace("Little", "Lib/Little"), form("// x\r\n").toString("latin1")]));
  await expect.poll(() => folder.read()).toEqual({ ...FILES, ...expected, "Lib/Latin.ush": latin });

  await playground.openFile("Lib/Latin.ush");
  await playground.append("// x");
  await expect(folder.bar).toContainText("Lib/Latin.ush has bytes that are not UTF-8");
  expect((await folder.read())["Lib/Latin.ush"]).toBe(latin);
  await playground.button("Convert to UTF-8").click();
  await folder.inStep();
  expect((await folder.read())["Lib/Latin.ush"]).toBe(Buffer.from("// caf\ufffd\n// x").toString("latin1"));
});

test("changes on both sides while the page was away are shown, and either choice can be undone", async ({ page, playground, folder }) => {
  await folder.start({ ...FILES, "B.ush": "// b\n", "C.ush": "// c\n" });
  await folder.withdrawPermission();
  await playground.append("// mine\n");
  await expect(folder.bar).toContainText("needs your permission");
  for (const name of ["A.ush", "B.ush"]) {
    await playground.openFile(name);
    await playground.append("// mine\n");
  }
  expect(await playground.asksBeforeClosing()).toBe(true);
  const theirs = { "CP_Tint.dsp": BRIGHTER, "C.ush": "// theirs\n" };
  await folder.write({ ...theirs, "A.ush": null });
  await playground.reload();
  await playground.button("Allow access").click();
  await expect(folder.bar).toContainText("A.ush and 1 more changed both here and on disk");
  const rest = { "B.ush": "// b\n// mine\n", "scene.toml": FILES["scene.toml"] };
  expect(await folder.read()).toEqual({ ...theirs, ...rest });
  expect(await playground.saved()).toEqual({ ...theirs, ...rest, "CP_Tint.dsp": `${TINT}// mine\n`, "A.ush": "// a\n// mine\n" });

  await playground.button("Compare").click();
  await expect(folder.dialog).toContainText("On disk: deleted");
  await playground.button("Keep the disk's version").click();
  await expect(folder.dialog.locator(".ours")).toHaveText([/Texel \* Amount;/, "// mine"]);
  await expect(folder.dialog.locator(".theirs")).toHaveText([/Amount \* 2/]);
  await playground.button("Keep the page's version").click();
  await folder.inStep();
  await expect(folder.dialog).toBeHidden();
  expect(await folder.read()).toEqual({ ...theirs, ...rest, "CP_Tint.dsp": `${TINT}// mine\n` });

  await playground.undo.click();
  await expect.poll(async () => (await folder.read())["CP_Tint.dsp"]).toBe(BRIGHTER);
  await playground.undo.click();
  await playground.undo.click();
  expect((await playground.saved())["A.ush"]).toBe("// a\n// mine\n");
  await expect(page.getByRole("alert")).toContainText("changed both here and on disk");
});

test("a key does not overwrite a save that it raced, and undo does not overwrite one either", async ({ page, playground, folder }) => {
  await folder.start(FILES);
  await playground.append("// mine\n");
  await folder.inStep();
  await folder.write({ "A.ush": "// theirs\n" });
  await expect(playground.undo).toHaveAttribute("title", /on disk to A.ush/);
  await playground.editor.press("Control+z");
  await expect.poll(() => folder.read()).toEqual({ ...FILES, "A.ush": "// theirs\n" });

  await playground.undo.click();
  await expect(folder.bar).toContainText("A.ush changed both");
  expect((await folder.read())["A.ush"]).toBe("// theirs\n");
  await playground.redo.click();
  await folder.inStep();

  // The other editor saves after the page has compared the file, and before the page's write ends.
  await page.evaluate((text) => {
    const create = Reflect.get(FileSystemFileHandle.prototype, "createWritable");
    FileSystemFileHandle.prototype.createWritable = async function () {
      FileSystemFileHandle.prototype.createWritable = create;
      const stream = await this.createWritable();
      await stream.write(text).then(() => stream.close());
      return this.createWritable();
    };
  }, BRIGHTER);
  await playground.openFile("CP_Tint.dsp");
  await playground.append("// raced\n");
  await expect(folder.bar).toContainText("CP_Tint.dsp changed both");
  expect([(await folder.read())["CP_Tint.dsp"], (await playground.saved())["CP_Tint.dsp"]]).toEqual([BRIGHTER, `${TINT}// raced\n`]);
});

test("a read-only file and a vanished folder are reported, and the edits arrive once they can", async ({ playground, folder }) => {
  await folder.start(FILES);
  const unlock = await folder.lock("CP_Tint.dsp");
  await playground.append("an error");
  await expect(folder.bar).toContainText("CP_Tint.dsp could not be changed on disk: it is read-only");
  await unlock();
  await folder.inStep();
  const written = { ...FILES, "CP_Tint.dsp": `${TINT}an error` };
  expect(await folder.read()).toEqual(written);

  await folder.write({ "": null });
  await expect(folder.bar).toContainText("was moved or deleted");
  await playground.append("!");
  await playground.reload();
  await expect(folder.bar).toContainText("was moved or deleted");
  expect(await playground.saved()).toEqual({ ...FILES, "CP_Tint.dsp": `${TINT}an error!` });
  await folder.write(written);
  await expect.poll(() => folder.read()).toEqual({ ...FILES, "CP_Tint.dsp": `${TINT}an error!` });
});

test("the last key outlasts a reload, another project and full storage, and deleting the project spares the folder", async ({ context, page, playground, folder }) => {
  const setStorage = await faultyStorage(context);
  const holds = (end: string) => expect.poll(() => folder.read()).toEqual({ ...FILES, "CP_Tint.dsp": TINT + end });
  await folder.start(FILES);
  await playground.append("// 1");
  await playground.reload();
  await holds("// 1");

  const address = page.url();
  await playground.append("2");
  await page.evaluate(() => (location.hash = "#example=outline"));
  await expect(folder.mark).toHaveCount(0);
  await holds("// 12");
  await folder.open();
  expect(page.url()).toBe(address);

  // The saved copy falls behind the disk, and must not come back as an edit.
  await setStorage(page, "full");
  await playground.append("3");
  await holds("// 123");
  await page.reload();
  await setStorage(page, "none");
  await expect(playground.editor).toContainText("// 123");
  await folder.inStep();

  await playground.button("Projects").click();
  await playground.button("Delete Game").click();
  await expect(folder.mark).toHaveCount(0);
  await holds("// 123");
});

test("two tabs on one folder see each other's edits", async ({ context, playground, folder }) => {
  await folder.start(FILES);
  const other = new Playground(await context.newPage());
  await other.open();
  await new Folder(other).inStep();
  await playground.append("// first\n");
  await expect(other.editor).toContainText("// first");
  await other.append("// second\n");
  await expect(playground.editor).toContainText("// second");
  await other.reload();
  await new Folder(other).inStep();
  expect(await folder.read()).toEqual({ ...FILES, "CP_Tint.dsp": `${TINT}// first\n// second\n` });
});

test("without an observer, a checkout of hundreds of files arrives, and a quiet folder costs the page nothing", async ({ context, page, playground, folder }) => {
  await context.route("**/watcher-*.js", async (route) => route.fulfill({ contentType: "text/javascript", body: `delete self.FileSystemObserver;${await (await route.fetch()).text()}` }));
  const branch = (from: number, to: number, text: string | null) => Object.fromEntries(Array.from({ length: to - from }, (_, index) => [`Lib/${(from + index) % 9}/F${from + index}.ush`, text && `// ${text} ${from + index}`]));
  await folder.start({ ...FILES, ...branch(0, 200, "old") });
  await folder.write({ ...branch(0, 50, null), ...branch(50, 250, "new") });
  await expect.poll(() => playground.saved()).toEqual({ ...FILES, ...branch(50, 250, "new") });
  await folder.inStep();

  const readsInASecond = () =>
    page.evaluate(async () => {
      const getFile = Reflect.get(FileSystemFileHandle.prototype, "getFile");
      let count = 0;
      FileSystemFileHandle.prototype.getFile = function () {
        count++;
        return getFile.call(this);
      };
      await new Promise((resolve) => setTimeout(resolve, 1000));
      FileSystemFileHandle.prototype.getFile = getFile;
      return count;
    });
  await expect.poll(readsInASecond).toBe(0);
});

test("what is typed before the editor has come reaches the disk", async ({ page, playground, folder }) => {
  await folder.start(FILES);
  await playground.saved();
  await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
  const release = await playground.holdBack(PARTS);
  await page.reload();
  await playground.plainCode.press("Control+End");
  await page.keyboard.type("// early");
  release();
  await folder.inStep();
  await expect.poll(() => folder.read()).toEqual({ ...FILES, "CP_Tint.dsp": `${TINT}// early` });
});
