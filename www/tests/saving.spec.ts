import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, fragmentOf, Playground, test } from "./playground";
import { png, TINT, tint } from "./projects";
import { faultyStorage, fillLocalStorage } from "./storage";

test.use({ webgpu: false });

test("a reload straight after a keystroke shows it, also on a page opened from a link", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.editor.press("Control+End");
  await page.keyboard.type("// last word");
  await playground.reload();
  await expect(playground.editor).toContainText("// last word");
  await page.goto("./");
  await expect(playground.editor).toContainText("// last word");
});

test("opening a link or an example never overwrites a draft", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// first");
  await page.getByLabel("Project name").fill("<b>Mine</b>");
  await page.keyboard.press("Enter");

  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf(tint()));
  await expect(playground.editor).not.toContainText("// first");
  await playground.append("// second");
  await playground.choose("Examples", "Bloom");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of CP_Bloom.dsp");

  await playground.button("Projects").click();
  await expect(page.getByRole("list", { name: "Saved projects" }).getByRole("listitem")).toContainText(["CP_Tint", "<b>Mine</b>"]);
  await page.getByRole("button", { name: /^<b>Mine/ }).click();
  await expect(playground.editor).toContainText("// first");
  await page.goBack();
  await page.goBack();
  await expect(playground.editor).toContainText("// second");
});

test("two tabs do not overwrite each other", async ({ context, page, playground }) => {
  await playground.open(tint());
  await playground.append("// both\n");
  await expect(page).toHaveURL(/#project=/);
  const other = new Playground(await context.newPage());
  await other.page.goto(page.url());
  await other.compiled();
  await other.append("// right");
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toContain("// right");
  await playground.append("// left");
  await expect(playground.notices).toContainText("goes on in a copy: “CP_Tint 2”");
  await Promise.all([playground.reload(), other.reload()]);
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// left`);
  expect((await other.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// right`);
});

test("without storage the page says so, and Export still works", async ({ page, playground }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB", "caches"]) Object.defineProperty(window, name, { get });
  });
  await playground.open(tint());
  await playground.append("// unsaved");
  await expect(playground.notices).toContainText("storage is unavailable");
  const zip = await playground.download(() => playground.button("Export").click());
  expect(Buffer.from(unzipSync(zip.bytes)["DShader/CP_Tint.dsp"]!).toString()).toBe(`${TINT}// unsaved`);
});

test("a reload that outruns the write loses no key, value or image, the second time too", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  await playground.open(tint());
  for (const round of [1, 2]) {
    await setStorage(page, "stalled");
    await playground.openFile("CP_Tint.dsp");
    await playground.append(`// ${round}`);
    await playground.enter("Gain", round / 4);
    await playground.drop({ [`${round}.png`]: png(round, 1) });
    await expect(playground.notices).toContainText(`Added ${round}.png`);
    await expect(playground.status).toHaveText("Saved");
    expect(await playground.asksBeforeClosing()).toBe(false);
    await setStorage(page, "none");
    await playground.reload();
    await expect(page.getByRole("slider", { name: "Gain" })).toHaveValue(String(round / 4));
  }
  const { files, assets } = await playground.record();
  expect([files["CP_Tint.dsp"], assets["2.png"]]).toEqual([`${TINT}// 1// 2`, png(2, 1).toString("base64")]);
});

test("a model is not called saved before it is, and one that a reload cut off is named", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  await playground.open(tint());
  await playground.append("// before");
  await playground.saved();
  await setStorage(page, "stalled");
  await playground.drop({ "Large.bin": randomBytes(3_000_000) });
  await expect(playground.notices).toContainText("Added Large.bin");
  await playground.openFile("CP_Tint.dsp");
  await playground.append("// after");
  await expect(playground.status).toHaveText("Saving");
  expect(await playground.asksBeforeClosing()).toBe(true);
  await setStorage(page, "none");
  await playground.reload();
  await expect(playground.notices).toContainText("lacks Large.bin, which was still being saved");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// before// after`);
});

test("50 MB of text saves, and a key in a large file outruns no reload", async ({ context, page, playground }, info) => {
  const setStorage = await faultyStorage(context);
  const large = (index: number) => `// ${index} ${"中x".repeat(240)}\n`.repeat(2100);
  mkdirSync(info.outputPath("Large"));
  writeFileSync(info.outputPath("Large/CP_Tint.dsp"), TINT);
  for (let index = 0; index < 25; index++) writeFileSync(info.outputPath(`Large/${index}.ush`), large(index));
  await playground.open(tint());
  await playground.importFolder(info.outputPath("Large"));
  await expect(page.getByLabel("Project name")).toHaveValue("Large");
  await expect(playground.status).toHaveText("Saved");

  await setStorage(page, "stalled");
  await playground.openFile("7.ush");
  await playground.append("// last key");
  await expect(playground.status).toHaveText("Saved");
  await setStorage(page, "none");
  await playground.reload();
  const files = await playground.saved();
  expect(Object.values(files).reduce((sum, text) => sum + Buffer.byteLength(text), 0)).toBeGreaterThan(50e6);
  expect([files["7.ush"] === `${large(7)}// last key`, files["24.ush"] === large(24)]).toEqual([true, true]);
});

test("the values of every pipeline survive a reload, a link, an export and an idle second tab", async ({ context, page, playground }) => {
  const tunings = { "CP_Tint.dsp": { values: { Gain: 0.25 } }, "CP_Other.dsp": { values: { Gain: 1.5 }, weight: 0.5 } };
  await playground.open(tint(TINT, { "CP_Other.dsp": TINT }));
  await playground.enter("Gain", 0.75);
  await expect(page).toHaveURL(/#project=/);
  const idle = new Playground(await context.newPage());
  await idle.page.goto(page.url());
  await idle.compiled();

  await playground.enter("Gain", 0.25);
  await playground.openFile("CP_Other.dsp");
  await playground.enter("Gain", 1.5);
  await playground.enter("Weight", 0.5);
  await idle.page.goto("about:blank");
  await playground.reload();
  await expect(page.getByRole("slider", { name: "Gain" })).toHaveValue("1.5");
  expect((await playground.record()).tunings).toEqual(tunings);

  const zip = await playground.download(() => playground.button("Export").click());
  await expect(playground.notices).toContainText("Your tuned values are in tuned-values.json");
  await playground.openNamed({ ...(await playground.shared()), name: "Linked" });
  await playground.append(" ");
  expect((await playground.record()).tunings).toEqual(tunings);
  await playground.drop({ "Exported.zip": zip.bytes });
  await expect(page.getByLabel("Project name")).toHaveValue("Exported");
  expect(await playground.record()).toMatchObject({ tunings, files: { "CP_Other.dsp": TINT } });
});

test("with storage full a slider says so, and the warning goes once saving works again", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  await playground.open(tint());
  await playground.append("// saved");
  await playground.saved();
  await setStorage(page, "full");
  await page.getByRole("slider", { name: "Gain" }).fill("0.25");
  await expect(playground.status).toHaveText("Not saved");
  await expect(playground.notices).toContainText("storage is full");

  await setStorage(page, "none");
  await expect(playground.status).toHaveText("Saved");
  await expect(playground.notices).toBeEmpty();
  expect((await playground.record()).tunings).toEqual({ "CP_Tint.dsp": { values: { Gain: 0.25 } } });
});

test("an unsaved project that was left stays within reach, and the page asks before it closes", async ({ context, page, playground }) => {
  await fillLocalStorage(await page.goto("./docs/index.html").then(() => page));
  const devtools = await context.newCDPSession(page);
  const origin = new URL(page.url()).origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await playground.open(tint());
  await playground.append("// unsaved");
  await expect(playground.notices).toContainText("storage is full");

  await playground.choose("Examples", "Bloom");
  await expect(playground.notices).toContainText("“CP_Tint” is not saved");
  await expect(playground.status).toHaveText("Not saved");
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  await dialog.dismiss();

  await playground.button("Open it again").click();
  await expect(playground.editor).toContainText("// unsaved");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  await expect(playground.status).toHaveText("Saved");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// unsaved`);
});

test("the browser is asked to keep the projects, and the page says when it may not", async ({ page, playground }) => {
  await page.addInitScript(() => {
    if (!isSecureContext) return;
    navigator.storage.persist = () => Promise.resolve(Boolean((sessionStorage.asked = Number(sessionStorage.asked ?? 0) + 1) > 1));
  });
  for (const hint of ["may delete saved projects", "keeps saved projects"]) {
    await page.goto("about:blank");
    await playground.open(tint());
    await playground.append("// mine");
    await playground.button("Projects").click();
    await expect(page.locator("#projects")).toContainText(hint);
  }
});

test("a tab that is behind comes back on its own copy, also if it is reloaded straight after its key", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  await playground.open(tint());
  await playground.append("// both\n");
  const other = new Playground(await context.newPage());
  await other.open();
  await other.append("// right");
  await other.saved();
  await setStorage(page, "stalled");
  await playground.append("// left");
  await setStorage(page, "none");
  await playground.reload();
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// left`);
  expect((await other.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// right`);
});
