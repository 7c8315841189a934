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
  await studio.press("Step one frame");
  const { objects } = await footprint(page);

  await studio.after(playground.canvas.press("ArrowLeft"));
  await studio.after(playground.canvas.press("Home"));
  const rested = await submits(page);
  await page.waitForTimeout(1200);
  expect(await submits(page)).toBe(rested);

  // The first draw of the next check types a key, and so does each tenth of a second after it.
  await playground.append("//");
  await playground.drawn();
  await page.evaluate(async () => {
    const device = spy.devices[0] as unknown as { pushErrorScope: (filter: string) => void };
    const push = device.pushErrorScope.bind(device);
    const start = spy.submits;
    Reflect.set(globalThis, "loans", 0);
    device.pushErrorScope = (filter) => {
      Reflect.set(globalThis, "loans", (Reflect.get(globalThis, "loans") as number) + 1);
      push(filter);
    };
    while (spy.submits === start) await new Promise((resolve) => setTimeout(resolve));
    Reflect.set(globalThis, "typing", setInterval(() => document.execCommand("insertText", false, "x"), 100));
    document.execCommand("insertText", false, "x");
  });
  const loans = () => page.evaluate(() => Reflect.get(globalThis, "loans") as number);
  const begun = await loans();
  await page.waitForTimeout(2000);
  expect(await loans()).toBe(begun);
  await expect(markOf(page)).toHaveAttribute("data-state", "checking");
  await page.evaluate(() => clearInterval(Reflect.get(globalThis, "typing") as number));
  await expectMark(page, "clean");
  expect(await loans()).toBeGreaterThan(begun);

  await studio.press("Step one frame");
  expect((await footprint(page)).objects).toBeLessThanOrEqual(objects);
});

test("junk, a NaN and a cut loop are found while the scene plays", async ({ page, playground, studio }) => {
  const pipeline = `buffer Counts : R32F(Size = int2(16, 16), Export = true);
buffer Roots : R32F(Size = int2(8, 8), Export = true);
buffer Sums : R32F(Size = int2(1, 1), Export = true);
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
  await expect(playground.problems).toHaveText([/Total before it is set.*CP_Test.dsp:5:/, /NaN to Roots/, /cut short.*Allow 65536/], { timeout: 90_000 });
  await studio.press("Pause");
  await expect(studio.notes).not.toContainText("cut short");

  await studio.press("Show side by side");
  await expect(studio.number("Range to")).toHaveValue("128");
  const [plain, junk] = sides(await studio.picture());
  expect(junk).not.toEqual(plain);
  await expect(await studio.hover(CRATE)).toContainText(/Garbage r (?!64 ).*Plain r 64/);

  await studio.press("Show Roots");
  await expect(page.getByRole("combobox", { name: "Moment in the frame" }).locator(":checked")).toHaveText("after Root");
  await expect(await studio.hover(CRATE)).toContainText("NaN");
});

test.describe("by hand", () => {
  test.use({ checks: false });

  test("the switches change a faulty picture, leave a sound one, and edit no file", async ({ page, playground, studio }) => {
    const changes = async (name: string) => {
      const before = await studio.picture();
      await studio.after(playground.button(name).press("Enter"));
      await expect(playground.button(name)).toHaveAttribute("aria-pressed", "true");
      const after = await studio.picture();
      await studio.after(playground.button(name).press("Space"));
      return after.data.filter((byte, index) => byte !== before.data[index]).length / after.data.length > 0.002;
    };
    await studio.open(near(FAULTY));
    expect([await changes("Editor"), await changes("Split screen")]).toEqual([true, true]);
    await expect(playground.undo).toBeDisabled();
    await studio.after(playground.replace(FAULTY, SOUND));
    expect([await changes("Editor"), await changes("Split screen")]).toEqual([false, false]);

    await studio.press("Split screen");
    expect((await playground.shared()).conditions).toEqual(["offset"]);
    await expectMark(page, "unchecked");
    await markOf(page).click();
    await expectMark(page, "clean");
    await page.setViewportSize({ width: 390, height: 844 });
    for (const name of ["Editor", "Split screen"]) await expect(playground.button(name)).toBeInViewport({ ratio: 1 });
  });

  test("an embed has the switches only if it asks, and can start with one on", async ({ page, playground, studio }) => {
    const fragment = fragmentOf({ files: { ...near(FAULTY), "scene.toml": SCENE }, open: "CP_Test.dsp" });
    await studio.after(page.goto(`./?embed&paused${fragment}`));
    await expect(playground.button("Editor")).toHaveCount(0);

    await page.goto("docs/index.html");
    await page.setContent(`<script src="../embed.js"></script><passlab-example paused conditions="padded" src="${fragment}"></passlab-example>`);
    const address = await page.locator("passlab-example iframe").getAttribute("src");
    await studio.after(page.goto(address!));
    await expect(playground.button("Editor")).toHaveAttribute("aria-pressed", "true");
    expect(await studio.color(CRATE)).not.toEqual(GREEN);
    await studio.press("Editor");
    expect(await studio.color(CRATE)).toEqual(GREEN);
    await studio.press("Reset the example");
    await expect(playground.button("Editor")).toHaveAttribute("aria-pressed", "true");
  });
});
