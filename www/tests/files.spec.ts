import { mkdirSync, writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "./playground";
import { png, TINT, tint, vastPng } from "./projects";

test.use({ webgpu: false });

const tree = (page: Page) => page.getByRole("navigation", { name: "Files" });
const listed = (page: Page) => tree(page).locator(".file-label");

test("files are created, renamed, deleted and brought back", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.choose("Add", "Empty file");
  const name = page.getByLabel("Name of the new file");
  for (const [path, refusal] of [["cp_tint.DSP", "already exists"], ["../A.ush", "inside the project"], ["A.exe", ".usf"]]) {
    await name.fill(path!);
    await name.press("Enter");
    await expect(tree(page).getByRole("alert")).toContainText(refusal!);
  }
  await name.fill("Lib/A.ush");
  await name.press("Enter");
  await expect(playground.editor).toBeFocused();
  await page.keyboard.insertText("// mine");

  await tree(page).getByTitle("Lib", { exact: true }).press("F2");
  await page.getByLabel("New name").fill("Common");
  await page.keyboard.press("Enter");
  await expect(listed(page)).toHaveText(["Common", "A.ush", "CP_Tint.dsp", "scene.toml"]);
  await playground.append("!");
  expect((await playground.saved())["Common/A.ush"]).toBe("// mine!");

  await tree(page).getByTitle("Common/A.ush").hover();
  await playground.button("Delete A.ush").click();
  expect(Object.keys(await playground.saved())).toEqual(["CP_Tint.dsp", "scene.toml"]);
  await expect(playground.editor).toContainText("#pragma pipeline");
  await playground.notices.getByRole("button", { name: "Undo" }).click();
  await expect(playground.editor).toHaveText("// mine!");
  expect((await playground.saved())["Common/A.ush"]).toBe("// mine!");
});

test("each template makes a project without errors, or joins the open one", async ({ page, playground }) => {
  await playground.open(tint());
  for (const [title, file] of [["Post-process", "PostProcess"], ["Mesh mask", "MeshMask"], ["Compute", "Compute"]]) {
    await playground.choose("New", title!);
    await expect(playground.editor).toHaveAttribute("aria-label", `Source of CP_${file}.dsp`);
    await playground.compiled();
    await expect(playground.problems.and(page.locator(".error"))).toHaveCount(0);
  }
  await playground.choose("Add", "Compute");
  expect(Object.keys(await playground.saved())).toEqual(["CP_Compute.dsp", "CP_Compute2.dsp"]);
});

test("dropped files join the project, and what they replace can be had back", async ({ playground }) => {
  await playground.open(tint());
  await playground.drop({ "CP_Tint.dsp": Buffer.from("\uFEFF// 新", "utf16le"), "Notes.docx": strToU8("x") });
  await expect(playground.editor).toHaveText("// 新");
  await expect(playground.notices).toContainText("Left out: Notes.docx");
  await playground.notices.getByRole("button", { name: "Undo" }).click();
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
});

test("an image survives a reload and an export, and a broken one is named", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.drop({ "Noise.png": png(3, 2), "Broken.glb": strToU8("not a model") });
  await expect(playground.notices).toContainText("Broken.glb cannot be used");
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await playground.reload();
  await expect(page.getByAltText("Noise.png")).toHaveJSProperty("naturalWidth", 3);

  const zip = await playground.download(() => playground.button("Export").click());
  const entries = unzipSync(zip.bytes);
  expect(zip.name).toBe("CP_Tint.zip");
  expect(Object.keys(entries).sort()).toEqual(["Broken.glb", "CP_Tint.dsp", "Noise.png", "scene.toml"].map((name) => `DShader/${name}`));
  expect(Buffer.from(entries["DShader/CP_Tint.dsp"]!).toString()).toBe(TINT);
  expect(Buffer.from(entries["DShader/Noise.png"]!)).toEqual(png(3, 2));
});

test("an image past the limit is not given to the browser to show", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.drop({ "Vast.png": vastPng() });
  await expect(playground.notices).toContainText("the limit is 8192 a side");
  await expect(page.getByText("/Game/Vast")).toBeVisible();
  await expect(page.getByAltText("Vast.png")).toHaveCount(0);
});

test("a zip or a folder with a pipeline opens as a project, from its source root", async ({ page, playground }, info) => {
  await playground.open(tint());
  await playground.drop({ "Game.zip": zipSync({ "Game/DShader/Fx/CP_Zipped.dsp": strToU8(TINT), "Game/Source/A.h": strToU8("") }) });
  await expect(page.getByLabel("Project name")).toHaveValue("Game");
  await expect.poll(() => playground.saved()).toEqual({ "Fx/CP_Zipped.dsp": TINT });

  mkdirSync(info.outputPath("Mine/Lib"), { recursive: true });
  writeFileSync(info.outputPath("Mine/CP_Loose.dsp"), TINT);
  writeFileSync(info.outputPath("Mine/Lib/A.ush"), "// a");
  await playground.importFolder(info.outputPath("Mine"));
  await expect.poll(() => playground.saved()).toEqual({ "CP_Loose.dsp": TINT, "Lib/A.ush": "// a" });
  await expect(playground.notices).toContainText("cannot follow a folder, so the page has a copy");
});

test("an export keeps the root that the project came from, and takes another", async ({ page, playground }) => {
  const exported = async () => Object.keys(unzipSync((await playground.download(() => playground.button("Export").click())).bytes)).sort();
  const files = {
    "Game/Config/DefaultDreamSource.ini": '[/Script/DreamShader.DreamShaderSourceSettings]\nSourceDirectory=(Path="Art/Fx")\n',
    "Game/Art/Fx/CP_Tint.dsp": TINT,
    "Game/DShader/CP_Old.dsp": TINT,
    "Game/Plugins/Toon/Toon.uplugin": "{}",
    "Game/Plugins/Toon/Shaders/A.ush": "",
  };
  const plugin = ["Plugins/Toon/Shaders/A.ush", "Plugins/Toon/Toon.passlab-plugin"];
  await playground.open(tint());
  await playground.drop({ "Game.zip": zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))) });
  await expect(page.getByLabel("Project name")).toHaveValue("Game");
  await playground.reload();
  expect(await exported()).toEqual(["Art/Fx/CP_Tint.dsp", ...plugin]);

  await playground.button("Choose the source root").click();
  await page.getByLabel("Source root", { exact: true }).fill("../Outside");
  await page.keyboard.press("Enter");
  await expect(playground.notices).toContainText("no folder inside a project");
  await playground.button("DreamSource/Shader").click();
  await page.keyboard.press("Escape");
  await playground.reload();
  expect(await exported()).toEqual(["DreamSource/Shader/CP_Tint.dsp", ...plugin]);
});

test("an export puts a nested plugin back in its place, and an import of that knows its name", async ({ page, playground }) => {
  const exported = async () => (await playground.download(() => playground.button("Export").click())).bytes;
  const kit = "Plugins/Market/Toon Kit 1.2";
  const files = { "DShader/CP_Tint.dsp": strToU8(TINT), [`${kit}/Toon.uplugin`]: strToU8("{}"), [`${kit}/Shaders/A.ush`]: strToU8("// a") };
  await playground.open(tint());
  await playground.drop({ "Game.zip": zipSync(files) });
  await expect(page.getByLabel("Project name")).toHaveValue("Game");
  await playground.reload();
  const zip = await exported();
  expect(Object.keys(unzipSync(zip)).sort()).toEqual(["DShader/CP_Tint.dsp", `${kit}/Shaders/A.ush`, `${kit}/Toon.passlab-plugin`]);

  await playground.drop({ "Again.zip": zip });
  await expect(page.getByLabel("Project name")).toHaveValue("Again");
  await expect.poll(() => playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "Plugins/Toon/Shaders/A.ush": "// a" });
  expect(await playground.shared()).toMatchObject({ plugins: { Toon: kit } });
});

test("any scene file can run, and the panel, a reload, a link and a rename keep to it", async ({ page, playground }) => {
  const budget = page.getByRole("spinbutton", { name: "Loop budget" });
  await playground.open(tint(TINT, { "Scenes/Night.toml": "[view]\nloop_budget = 77\n" }));
  await page.getByRole("tab", { name: "Scene" }).click();
  await page.getByLabel("Scene file").selectOption("Scenes/Night.toml");
  await expect(budget).toHaveValue("77");
  await playground.enter("Loop budget", 78);
  await expect.poll(() => playground.saved()).toMatchObject({ "Scenes/Night.toml": "[view]\nloop_budget = 78\n", "scene.toml": tint().files["scene.toml"] });
  await playground.reload();
  await playground.renameFile("Scenes/Night.toml", "Dusk.toml");
  await expect.poll(async () => (await playground.shared()).scene).toBe("Dusk.toml");
  await page.getByRole("tab", { name: "Scene" }).click();
  await expect(budget).toHaveValue("78");

  await (await playground.showTree()).getByTitle("Dusk.toml", { exact: true }).press("Delete");
  await expect(budget).not.toHaveValue("78");
  await playground.undo.click();
  await expect(budget).toHaveValue("78");
});

test("a path in a zip cannot leave the project", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.drop({ "Bad.zip": zipSync({ "../CP_Outside.dsp": strToU8(TINT) }) });
  await expect(playground.notices.getByRole("alert")).toContainText("../CP_Outside.dsp");
  await playground.showTree();
  await expect(listed(page)).toHaveText(["CP_Tint.dsp", "scene.toml"]);
});

test("a backup zip in a folder is left out, and a file that comes again replaces its original", async ({ playground }, info) => {
  mkdirSync(info.outputPath("Mine/Lib"), { recursive: true });
  writeFileSync(info.outputPath("Mine/CP_Tint.dsp"), TINT);
  writeFileSync(info.outputPath("Mine/Lib/A.ush"), "// new");
  writeFileSync(info.outputPath("Mine/backup.zip"), zipSync({ "CP_Tint.dsp": strToU8("// old"), "Lib/A.ush": strToU8("// old") }));
  await playground.open(tint());
  await playground.importFolder(info.outputPath("Mine"));
  await expect(playground.notices).toContainText("Left out: backup.zip");
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "Lib/A.ush": "// new" });

  await playground.drop({ "A.ush": "// newer" });
  await expect(playground.notices).toContainText("Replaced Lib/A.ush");
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "Lib/A.ush": "// newer" });
});

test("new names must suit every disk, and a project that has others still opens", async ({ page, playground }) => {
  await playground.open(tint(TINT, { "Lib/A.ush": "", "Lib/a.ush": "", "aux.ush": "" }));
  await playground.choose("Add", "Empty file");
  const name = page.getByLabel("Name of the new file");
  for (const [path, refusal] of [["lib/B.ush", "folder Lib"], ["Why?.ush", "Windows"], ["nul.dsp", "device"], ["Lib./B.ush", "ends in a dot"]]) {
    await name.fill(path!);
    await name.press("Enter");
    await expect(tree(page).getByRole("alert")).toContainText(refusal!);
  }
  await playground.renameFile("Lib", "Common");
  await playground.renameFile("aux.ush", "Extra.ush");
  expect(Object.keys(await playground.saved())).toEqual(["CP_Tint.dsp", "Common/A.ush", "Common/a.ush", "Extra.ush", "scene.toml"]);
});

test("a zip that cannot be opened says why", async ({ playground }) => {
  const whole = Buffer.from(zipSync({ "CP_XX.dsp": strToU8(TINT) }));
  const legacy = Buffer.from(whole.toString("latin1").replaceAll("CP_XX", "CP_\xd6\xd0"), "latin1");
  await playground.open(tint());
  for (const [bytes, cause] of [[zipSync({}), "no files"], [whole.subarray(0, -30), "cut"], [legacy, "code page"]] as const) {
    await playground.drop({ "Game.zip": bytes });
    await expect(playground.notices.getByRole("alert").last()).toContainText(cause);
  }
});

test("the focus stays in the tree when a file is deleted", async ({ page, playground }) => {
  await playground.open(tint(TINT, { "A.ush": "", "B.ush": "" }));
  await (await playground.showTree()).getByTitle("A.ush", { exact: true }).press("Delete");
  await expect(tree(page).getByTitle("B.ush", { exact: true })).toBeFocused();
  await playground.button("Delete B.ush").click();
  await expect(tree(page).getByTitle("CP_Tint.dsp", { exact: true })).toBeFocused();
  await expect(playground.notices.locator(".notice")).toHaveText([/Deleted B.ush/]);
});
