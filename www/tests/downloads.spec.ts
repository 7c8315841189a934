import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { DIST } from "./hosting";
import { expect, fragmentOf, PARTS, type Playground, test } from "./playground";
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
  await expect(page.locator(".plain-code")).toHaveText(green);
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

  for (const part of ["editor-", "page.workbench-"]) {
    test(`a failed download of ${part}… is reported, and tried again`, async ({ page, playground }) => {
      await page.route(`**/static/${part}*`, (route) => route.abort());
      await page.goto(`./${fragmentOf(tint())}`);
      await expect(playground.notices).toContainText("could not be downloaded");
      await expect(page.locator(".plain-code")).toHaveText(TINT);
      await page.unrouteAll();
      await playground.compiled();
      await expect(playground.notices).toBeEmpty();
      await playground.append("?");
      await expect(playground.problems).toHaveCount(1);
    });
  }

  test("typing is checked while the editor's answers are still on their way", async ({ page, playground }) => {
    const release = await playground.holdBack(/compiler\.answers/);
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
