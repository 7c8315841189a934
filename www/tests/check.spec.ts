// The check under Unreal's conditions, and the switches that give them by hand.

import type { Locator, Page } from "@playwright/test";
import type { PNG } from "pngjs";
import { footprint, spyOnGpu } from "./gpu-spy";
import { fragmentOf } from "./playground";
import { CRATE, expect, pixelOf, SCENE, test } from "./studio";

test.use({ checks: true });

const SOUND = "CalcSceneDepth(DreamPassSceneUV(UV))";
const FAULTY = "CalcSceneDepth(UV)";

/** Paints what is near in green and the sky in blue. `Extra` does not run. */
const near = (depth: string) => ({
  "CP_Test.dsp": `#pragma pipeline(Injection = PostProcess.AfterTonemap)
uniform float Level = 1;
uniform bool Wanted = false;
pass Near : fullscreen
{
    write Result = SceneColor;
    param Gain = Level;
    hlsl
    {
        float Depth = ${depth};
        Result.rgb = Depth < 1000 ? float3(0, Gain, 0) : float3(0, 0, Gain);
    }
}
pass Extra : fullscreen { Enabled = Wanted; write Result = SceneColor; hlsl { Result = 1; } }
`,
});

const markOf = (page: Page): Locator => page.getByRole("button", { name: /^Unreal check/ });
const expectMark = (page: Page, state: string) => expect(markOf(page)).toHaveAttribute("data-state", state, { timeout: 90_000 });
const submits = (page: Page) => page.evaluate(() => spy.submits);
/** Crate is in the middle, so it has a part on each side of the divider. */
const sides = (picture: PNG) => [pixelOf(picture, [0.48, 0.5]), pixelOf(picture, [0.52, 0.5])];
const GREEN = [0, 255, 0];

test("a fault is found at its line and shown side by side, and its fix earns the mark", async ({ page, playground, studio }) => {
  await studio.open(near(FAULTY));
  await expect(playground.problems).toHaveText([/^error: pass Near .*padded.*CP_Test.dsp:10:/], { timeout: 90_000 });
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  await expectMark(page, "error");
  const place = await markOf(page).boundingBox();
  expect(sides(await studio.picture())).toEqual([GREEN, GREEN]);

  await studio.press("Show side by side");
  await expect(page.locator(".divider span")).toHaveText(["Plain", "Editor"]);
  const [plain, padded] = sides(await studio.picture());
  expect(plain).toEqual(GREEN);
  expect(padded).not.toEqual(GREEN);

  await playground.replace(FAULTY, SOUND);
  expect(await playground.problems.count()).toBe(0);
  await expectMark(page, "clean");
  await expect(markOf(page)).toHaveAccessibleName(/1 pass of CP_Test.*split screen.*Extra did not run: Enabled = Wanted is false/);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  expect(await markOf(page).boundingBox()).toMatchObject({ x: place!.x, width: place!.width });
  expect(sides(await studio.picture())).toEqual([GREEN, GREEN]);
  await studio.press("Back to the picture");
  await expect(page.locator(".divider")).toHaveCount(0);

  await studio.after(playground.replace("Depth < 1000 ?", "(float3)Depth < 1000 ?"));
  await expect(markOf(page)).toHaveAccessibleName(/Unreal refuses this code/, { timeout: 90_000 });
  await expectMark(page, "error");
  await expect(playground.problems).toHaveText([/^error: /]);
  await expect(page.getByText(/last good/i)).toHaveCount(0);
  await playground.append("?");
  await expect(markOf(page)).toHaveAccessibleName(/Not checked: there are errors/);
});

test("typing cancels a check, which runs once for each state and leaves nothing behind", async ({ page, playground, studio }) => {
  await spyOnGpu(page);
  await studio.open(near(SOUND));
  await expectMark(page, "clean");
  // A draw releases the bind groups of the check's textures.
  const objects = () => studio.press("Step one frame").then(async () => (await footprint(page)).objects);
  const atFirst = await objects();

  await studio.after(playground.canvas.press("ArrowLeft"));
  await studio.after(playground.canvas.press("Home"));
  const rested = await submits(page);
  await page.waitForTimeout(1200);
  expect(await submits(page)).toBe(rested);

  // The check opens an error scope for each use of the renderer. At its first draw, fast typing begins.
  const check = await page.evaluateHandle(() => {
    const device = spy.devices[0] as unknown as { pushErrorScope: (filter: string) => void };
    const push = device.pushErrorScope.bind(device);
    const check = { uses: 0, typing: 0 };
    const type = () => {
      dispatchEvent(new KeyboardEvent("keydown"));
      document.execCommand("insertText", false, "x");
    };
    device.pushErrorScope = (filter) => {
      push(filter);
      if (++check.uses !== 2) return;
      setTimeout(type);
      check.typing = window.setInterval(type, 100);
    };
    return check;
  });
  const uses = () => check.evaluate(({ uses }) => uses);
  await playground.append("//");
  await expect(playground.editor).toContainText(`//${"x".repeat(20)}`);
  expect(await uses()).toBe(2);
  await expect(markOf(page)).toHaveAttribute("data-state", "checking");
  await check.evaluate(({ typing }) => clearInterval(typing));
  await expectMark(page, "clean");
  expect(await uses()).toBeGreaterThan(3);

  // A frame that overlaps the check needs a second buffer for its timings, which is kept for the next time.
  const afterTyping = await objects();
  expect(afterTyping).toBeLessThanOrEqual(atFirst + 1);
  const used = await uses();
  await markOf(page).click();
  await expect.poll(uses).toBeGreaterThan(used);
  await expectMark(page, "clean");
  expect(await objects()).toBeLessThanOrEqual(afterTyping);
});

test("junk, a NaN and a cut loop are found while the scene plays", async ({ page, playground, studio }) => {
  const pipeline = `buffer Counts : R32F(Size = int2(16, 16));
buffer Roots : R32F(Size = int2(8, 8));
buffer Sums : R32F(Size = int2(1, 1));
pass Count : compute { write Out = Counts; hlsl {
    groupshared uint Total;
    [numthreads(8, 8, 1)] void Main(uint3 Id : SV_DispatchThreadID)
    { InterlockedAdd(Total, 1); GroupMemoryBarrierWithGroupSync(); Out[Id.xy] = Total; } } }
pass Root : fullscreen { write Out = Roots; hlsl { Out = sqrt(UV.x - 0.7); } }
pass Endless : fullscreen { write Out = Sums; hlsl { while (Pixel.x < 2) Out += 1; } }
`;
  await studio.open({ "CP_Test.dsp": pipeline });
  await studio.select("Resolution", "25%");
  await playground.button("Play").click();
  const findings = [/Total before it is set.*CP_Test.dsp:5:/, /NaN to Roots/, /cut short.*Allow 65536/];
  await expect(playground.problems.and(page.locator(".error"))).toHaveText(findings, { timeout: 90_000 });
  await studio.press("Pause");
  await expect(studio.notes).not.toContainText("cut short");

  await studio.press("Show side by side");
  await expect(studio.number("Range to")).toHaveValue("128");
  const [plain, junk] = sides(await studio.picture());
  expect(junk).not.toEqual(plain);
  await expect(await studio.hover([0.55, 0.4])).toContainText(/Garbage r (?!64 ).*Plain r 64/);

  await studio.press("Show Roots");
  await expect(page.getByRole("combobox", { name: "Moment in the frame" }).locator(":checked")).toHaveText("after Root");
  await expect(await studio.hover(CRATE)).toContainText("NaN");
});

test.describe("by hand", () => {
  test.use({ checks: false });

  test("the switches change a faulty picture, leave a sound one, and edit no file", async ({ page, playground, studio }) => {
    const flip = (name: string) => studio.after(playground.button(name).press("Enter"));
    await studio.open(near(FAULTY));
    await flip("Editor");
    expect(await studio.color(CRATE)).not.toEqual(GREEN);
    await flip("Editor");
    const plain = await studio.picture();
    expect(pixelOf(plain, CRATE)).toEqual(GREEN);
    await flip("Split screen");
    expect((await studio.picture()).data.equals(plain.data)).toBe(false);
    await expect(playground.undo).toBeDisabled();
    await studio.after(playground.replace(FAULTY, SOUND));
    expect((await studio.picture()).data.equals(plain.data)).toBe(true);

    expect((await playground.shared()).conditions).toEqual(["offset"]);
    await expectMark(page, "unchecked");
    await markOf(page).click();
    await expectMark(page, "clean");
    await page.setViewportSize({ width: 390, height: 844 });
    for (const name of ["Editor", "Split screen"]) await expect(playground.button(name)).toBeInViewport({ ratio: 1 });
  });

  test("an embed has the switches only if it asks, and can start with one on", async ({ page, playground, studio }) => {
    const fragment = fragmentOf({ files: { ...near(FAULTY), "scene.toml": SCENE }, open: "CP_Test.dsp" });
    await page.goto(`./?embed&paused${fragment}`);
    await expect(playground.editor).toContainText(FAULTY);
    await expect(playground.button("Step one frame")).toBeVisible();
    await expect(playground.button("Editor")).toHaveCount(0);

    await studio.after(page.goto(`./?embed&paused&conditions=padded${fragment}`));
    await expect(playground.button("Editor")).toHaveAttribute("aria-pressed", "true");
    expect(await studio.color(CRATE)).not.toEqual(GREEN);
    await studio.press("Editor");
    expect(await studio.color(CRATE)).toEqual(GREEN);
    await studio.press("Reset the example");
    await expect(playground.button("Editor")).toHaveAttribute("aria-pressed", "true");
  });
});
