import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { DIST, folder, host, SUB_PATH } from "./hosting";
import { ANSWERS, expect, fragmentOf, linkIn, PARTS, Playground, test } from "./playground";
import { TINT, tint } from "./projects";

/** The mean of red, green and blue over the top half of the picture, which nothing covers. */
async function meanColor(playground: Playground): Promise<number[]> {
  const { data } = PNG.sync.read(await playground.canvas.screenshot());
  const count = data.length >> 3;
  return [0, 1, 2].map((channel) => data.reduce((sum, byte, at) => (at % 4 === channel && at < 4 * count ? sum + byte : sum), 0) / count);
}

test("the debugger, the panels and the editor's answers are in no first download", () => {
  const holders = (text: string) =>
    readdirSync(join(DIST, "static"))
      .filter((name) => name.endsWith(".wasm") && readFileSync(join(DIST, "static", name)).includes(text))
      .map((name) => name.replace(/-\w+\.wasm$/, ""));
  expect(holders("no thread stores to")).toEqual(["page.workbench"]);
  expect(holders("firstNonFinite")).toEqual(["page.workbench"]);
  expect(holders("Download a zip for an Unreal project")).toEqual(["page.workbench"]);
  expect(holders("Step one frame")).toEqual(["page.controls"]);
  expect(holders("there is nothing to rename here")).toEqual(["compiler.answers"]);
});

test("a link shows its code and its scene while the compiler comes, and its picture before the rest", async ({ page, playground }) => {
  const [releaseCompiler, releaseParts] = [await playground.holdBack(), await playground.holdBack(PARTS)];
  const green = TINT.replace("BeforePostProcess", "PostProcess.AfterTonemap").replace("Texel * Amount", "float4(0, 1, 0, 1)");
  await page.goto(`./?paused&unchecked${fragmentOf(tint(green, { "scene.toml": 'base = "courtyard-1"' }))}`);
  await expect(playground.plainCode).toHaveValue(green);
  await expect(page.getByRole("progressbar", { name: "Loading the compiler" })).toBeVisible();
  // The courtyard is sunny, and the bare stage nearly black.
  await expect.poll(async () => Math.min(...(await meanColor(playground))), { timeout: 90_000 }).toBeGreaterThan(70);
  await expect(playground.canvas).not.toHaveAttribute("data-frame");

  releaseCompiler();
  await expect.poll(async () => (await meanColor(playground)).map((mean) => Math.round(mean / 255))).toEqual([0, 1, 0]);
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect(playground.editor).toHaveCount(0);

  releaseParts();
  await playground.drawn();
  await playground.append("?");
  await expect(playground.problems).toHaveCount(1);
});

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  const downloads = [
    ["page-*.wasm", "The page"],
    ["bloom-*.json", "The example “Bloom”"],
    ["compiler-*.js", "The compiler"],
    ["compiler-*.wasm", "The compiler"],
    ["editor-*.js", "The editor"],
    ["page.workbench-*.wasm", "The editor"],
  ];
  for (const [file, name] of downloads) {
    test(`a failed download of ${file} is reported, and tried again`, async ({ page, playground }) => {
      await page.route(`**/static/${file}`, (route) => route.fulfill({ status: 503 }));
      await page.clock.install();
      await page.goto("./#example=bloom");
      await expect(page.getByText(`${name} could not be downloaded`)).toBeVisible();
      await page.unrouteAll();
      await page.clock.fastForward(3000);
      await expect(page.getByLabel("Project name")).toHaveValue("Bloom");
      await playground.append("?");
      await expect(playground.problems).toHaveCount(1);
      await expect(playground.notices).toBeEmpty();
    });
  }

  test("a download that stalls half way is reported, and frees the other tabs", async ({ context, page, playground }) => {
    const files = folder();
    let hasStalled = false;
    const site = await host((request, response) => {
      if (hasStalled || !request.url!.includes("page.workbench")) return files(request, response);
      hasStalled = true;
      response.writeHead(200, { "Cache-Control": "no-store" }).write("\0asm");
    });
    await page.goto(site.origin + SUB_PATH);
    await expect.poll(() => hasStalled).toBe(true);
    const other = new Playground(await context.newPage());
    await other.page.goto(site.origin + SUB_PATH);
    await expect(playground.notices).toContainText("The editor could not be downloaded");
    await other.compiled();
    await playground.compiled();
    await expect(playground.notices).toBeEmpty();
    await site.close();
  });

  test("what is typed, pasted and dropped before the editor has come is kept, and so is the cursor", async ({ page, playground }) => {
    const release = await playground.holdBack(PARTS);
    const crlf = (text: string) => text.replaceAll("\n", "\r\n");
    await page.goto(`./${fragmentOf(tint(crlf(TINT)))}`);
    await playground.plainCode.press("Control+End");
    await page.keyboard.type("?");
    await expect(playground.arrival).toContainText("The code has errors");
    await page.keyboard.press("Control+z");
    await expect(playground.arrival).toHaveText("Loading the editor");
    await page.evaluate(() => navigator.clipboard.writeText("// 一\n// three"));
    await page.keyboard.press("Control+v");
    for (let step = 0; step < "three".length; step++) await page.keyboard.press("ArrowLeft");
    release();
    await expect(playground.editor).toBeFocused();
    await page.keyboard.type("two ");
    const typed = crlf(`${TINT}// 一\n// two three`);
    expect((await playground.saved())["CP_Tint.dsp"]).toBe(typed);
    await expect(playground.arrival).toBeHidden();

    await page.evaluate(async () => Promise.all((await caches.keys()).map((name) => caches.delete(name))));
    const releaseAgain = await playground.holdBack(PARTS);
    await page.reload();
    await playground.drop({ "Early.ush": "// early" }, playground.plainCode);
    releaseAgain();
    await expect.poll(() => playground.saved()).toMatchObject({ "CP_Tint.dsp": typed, "Early.ush": "// early" });
  });

  test("a read-only file is so before the editor has come", async ({ page, playground }) => {
    await playground.holdBack(PARTS);
    await page.goto(`./?embed&readonly-files=*${fragmentOf(tint())}`);
    await playground.plainCode.pressSequentially("x");
    await expect(playground.plainCode).toHaveValue(TINT);
  });

  test("an example that is edited before the compiler has come is not called clean", async ({ page, playground }) => {
    const release = await playground.holdBack();
    const [verdict, progress] = [page.locator(".problems .tally.ok"), page.getByRole("progressbar", { name: "Loading the compiler" })];
    await page.goto("./");
    await expect(verdict).toBeVisible();
    await expect(playground.arrival).toBeHidden();
    await playground.append("?");
    await expect(progress).toBeVisible();
    await expect(verdict).toBeHidden();
    release();
    await expect(playground.problems).toHaveCount(1);
    await expect(progress).toBeHidden();
  });

  test("Undo acts at once while a command waits, and cancels that in its turn", async ({ page, playground }) => {
    const release = await playground.holdBack(ANSWERS);
    const text = TINT.replace("uniform float", "uniform    float");
    await playground.open(tint(text));
    await playground.append("// before");
    await playground.renameFile("CP_Tint.dsp", "CP_Kept.dsp");
    await playground.editor.press("Shift+Alt+F");
    await playground.append(" after");
    await page.keyboard.press("Control+z");
    await expect(playground.editor).toContainText(/\/\/ before$/);
    await expect(playground.undo).toHaveAttribute("title", "Undo the change that is waiting");
    await page.keyboard.press("Control+z");
    await expect(playground.notices).toContainText("Cancelled");
    await playground.append(" new work");
    release();
    // This command's turn comes after that of the cancelled one.
    await playground.renameFile("scene.toml", "other.toml");
    expect(await playground.saved()).toEqual({ "CP_Kept.dsp": `${text}// before new work`, "other.toml": tint().files["scene.toml"] });
  });

  test("a command outlasts a failed download, says what it waits for, and is in the link", async ({ page, playground }) => {
    // Without the cache, the worker has no other source for its part than the page.
    await page.addInitScript(() => Reflect.deleteProperty(CacheStorage.prototype, "open"));
    await page.route(ANSWERS, (route) => route.abort());
    await playground.open(tint());
    await playground.renameFile("CP_Tint.dsp", "CP_New.dsp");
    await expect(playground.arrival).toContainText("Your change is waiting");
    await expect(playground.notices).toContainText("A part of the compiler could not be downloaded");
    await playground.download(() => playground.button("Export").click());
    await expect(playground.notices).toContainText("The zip lacks your last change");
    await playground.button("Share").click();
    await expect(page.getByText("Waiting for your last change")).toBeVisible();
    await page.unrouteAll();
    expect(linkIn(await page.getByLabel("Link", { exact: true }).inputValue()).files).toHaveProperty(["CP_New.dsp"], TINT);
    await expect(playground.arrival).toBeHidden();
  });

  test("typing is checked while the editor's answers are still on their way", async ({ page, playground }) => {
    const release = await playground.holdBack(ANSWERS);
    await playground.open(tint(TINT.replace("uniform float", "uniform    float")));
    await playground.editor.press("Shift+Alt+F");
    await playground.append("?");
    await expect(playground.problems).toHaveCount(1);
    await page.keyboard.press("Backspace");
    release();
    await playground.editor.press("Shift+Alt+F");
    await expect.poll(() => playground.editor.textContent()).not.toContain("uniform    float");
  });
});
