import type { Page } from "@playwright/test";
import { footprint, spyOnCompiler, spyOnGpu } from "./gpu-spy";
import { CRATE, PIPELINE, expect, test } from "./studio";

test.beforeEach(({ page }) => spyOnGpu(page));

const submits = (page: Page) => page.evaluate(() => spy.submits);
const takeCreated = (page: Page) => page.evaluate(() => spy.created.splice(0));
const loseDevice = (page: Page) => page.evaluate(() => spy.devices.at(-1)!.destroy());

async function animationFrames(page: Page, count: number): Promise<void> {
  await page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);
}

async function playFrames(page: Page, count: number): Promise<void> {
  const frame = async () => Number(await page.locator("canvas[data-frame]").getAttribute("data-frame"));
  const start = await frame();
  await expect.poll(frame, { timeout: 60_000 }).toBeGreaterThanOrEqual(start + count);
}

test("a paused page draws nothing, and a steady frame creates nothing", async ({ page, playground, studio }) => {
  await studio.open({}, { inspect: { buffer: "Velocity" }, wipe: true });
  await studio.select("Resolution", "25%");
  await studio.tab("Buffers");
  await studio.hover(CRATE);
  const idle = await submits(page);
  await animationFrames(page, 30);
  expect(await submits(page)).toBe(idle);

  await playground.button("Play").press("Enter");
  await playFrames(page, 5);
  await takeCreated(page);
  await playFrames(page, 10);
  expect(await takeCreated(page)).toEqual([]);
  expect(await page.evaluate(() => spy.mostUnfinished)).toBe(1);
});

test("a frame and its way to the canvas are one submission", async ({ page, studio }) => {
  await studio.open();
  const before = await submits(page);
  await studio.press("Step one frame");
  expect(await submits(page)).toBe(before + 1);
});

test("an edit rebuilds only its own pass, and a comment or a slider rebuilds none", async ({ page, playground, studio }) => {
  const pipelines = async () => (await takeCreated(page)).filter((name) => name.includes("Pipeline") && !name.includes("Layout"));
  await studio.open();
  await pipelines();
  await studio.after(playground.replace("float Covered", "// A remark.\nfloat Covered"));
  await studio.enter("Level", 0.3);
  expect(await pipelines()).toEqual([]);
  await studio.after(playground.replace("== 3", "== 2"));
  expect(await pipelines()).toEqual(["createRenderPipeline"]);

  // The traced shader is built before the click that needs it.
  await studio.tab("Trace");
  await expect.poll(() => page.evaluate(() => spy.created)).toContain("createRenderPipeline");
  await playground.drawn();
  await pipelines();
  await studio.click(CRATE);
  await expect(studio.panel).toContainText("The trace gives the frame's own result.");
  expect((await pipelines()).filter((name) => name.includes("Render"))).toEqual([]);
});

test("the home page draws before the compiler has come, which then changes nothing", async ({ page, playground }) => {
  const releaseCompiler = await playground.holdBack();
  await page.goto("./?paused&unchecked");
  await expect(playground.canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });
  expect(await takeCreated(page)).toContain("createComputePipeline");

  await playground.append("?");
  releaseCompiler();
  await expect(playground.problems).toHaveCount(1);
  await playground.drawn();
  await expect(page.getByText(/last good/i)).toBeVisible();
  expect((await takeCreated(page)).filter((name) => /Shader|Pipeline/.test(name))).toEqual([]);
});

test("a lost device is replaced, with text and settings intact", async ({ page, playground, studio }) => {
  await studio.open({}, { time: 1.5 });
  await studio.after(playground.replace("Color * Gain", "Color.gbr * Gain"));
  await studio.enter("Level", 0.4);
  await loseDevice(page);
  await studio.after(expect(playground.notices).toContainText("The graphics device was lost"));
  await expect.poll(() => page.evaluate(() => spy.devices.length)).toBe(2);
  await studio.press("Step one frame");
  expect(await studio.color(CRATE)).toEqual([0, 0, 102]);
  await expect(studio.number("Time in seconds")).toHaveValue("1.517");
});

test("an adapter that is refused once is asked for again", async ({ page, studio }) => {
  await page.addInitScript(() => {
    const gpu = (Reflect.get(globalThis, "GPU") as { prototype: { requestAdapter: () => Promise<unknown> } }).prototype;
    const request = gpu.requestAdapter;
    gpu.requestAdapter = () => {
      gpu.requestAdapter = request;
      return Promise.resolve(null);
    };
  });
  await studio.open();
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
});

async function refuseNewShaders(page: Page): Promise<void> {
  await page.evaluate(() => {
    const device = spy.devices[0] as unknown as { createShaderModule: (descriptor: { code: string }) => unknown };
    const create = device.createShaderModule.bind(device);
    device.createShaderModule = () => create({ code: "no WGSL" });
  });
}

test("a frame that the device refuses is reported, and leaves the last picture", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.press("Step one frame");
  await refuseNewShaders(page);
  await studio.after(playground.replace("== 3", "== 2"));
  await expect(studio.notes).toContainText("no WGSL");
  await expect.poll(() => studio.color(CRATE)).toEqual([204, 0, 0]);
});

test("a time that is typed into a running clock is kept", async ({ page, playground, studio }) => {
  await studio.open();
  await playground.button("Play").click();
  await playFrames(page, 2);
  const clock = studio.number("Time in seconds");
  await clock.selectText();
  await playFrames(page, 8);
  await studio.after(page.keyboard.press("7"));
  await expect(clock).toHaveValue("7");
  await studio.after(page.keyboard.press("Enter"));
  await expect(clock).toHaveValue("7.000");
});

test("a device that keeps being lost is left alone until the user asks", async ({ page, studio }) => {
  await studio.open();
  for (const devices of [1, 2, 3]) {
    await expect.poll(() => page.evaluate(() => spy.devices.length)).toBe(devices);
    await loseDevice(page);
  }
  await expect(page.getByRole("heading", { name: "The graphics device keeps being lost" })).toBeVisible();
  await studio.press("Try again");
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
});

test("a slow adapter gets fewer pixels, and draws nothing while the user types", async ({ page, playground, studio }) => {
  await page.clock.install();
  await page.addInitScript(() => {
    const queue = (Reflect.get(globalThis, "GPUQueue") as { prototype: { onSubmittedWorkDone: () => Promise<void> } }).prototype;
    const done = queue.onSubmittedWorkDone;
    queue.onSubmittedWorkDone = function () {
      return done.call(this).then(() => new Promise((resolve) => setTimeout(resolve, 100)));
    };
  });
  await page.setViewportSize({ width: 1400, height: 800 });
  await studio.open();
  await playground.button("Play").click();
  await expect(page.getByRole("combobox", { name: "Resolution" })).toContainText("Auto 75%", { timeout: 60_000 });

  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 60_000);
  await playground.append("\n//");
  const before = await submits(page);
  for (const key of "a comment, typed with short gaps") {
    await page.clock.runFor(200);
    await page.keyboard.insertText(key);
    await playground.compiled();
  }
  expect(await submits(page)).toBe(before);
  await page.clock.resume();
  await expect.poll(() => submits(page)).toBeGreaterThan(before);

  await studio.press("Pause");
  await expect(playground.canvas).toHaveAttribute("width", String(Math.ceil((await studio.size()).width * 0.75)));
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
});

const LONG_LOOP = "float Sum = 0; while (Sum < 20000 + Result.a) Sum += 1; Result = Sum;";
const LOOPING = { "CP_Test.dsp": PIPELINE.replace("Result = Before[uint2(0, 0)] + 1;", LONG_LOOP) };

test("a refused frame is not blamed for the loop of an earlier one", async ({ page, playground, studio }) => {
  await studio.open(LOOPING);
  await expect(studio.notes).toContainText("cut short");
  await refuseNewShaders(page);
  await studio.after(playground.replace("20000", "2"));
  await expect(studio.notes).toContainText("no WGSL");
  await expect(studio.notes).not.toContainText("cut short");
});

test("a pass whose loop runs out is named, and its budget can be raised", async ({ studio }) => {
  await studio.open(LOOPING);
  await expect(studio.notes).toContainText("A loop in Count was cut short after 16384 iterations");
  await studio.press("Allow 65536");
  await expect(studio.notes).toBeEmpty();
  expect(await studio.framesCounted()).toBe(20_000);
});

// A round is five edits and a resize. `SOAK_ROUNDS=200` is the full soak.
test("edits and resizes leave memory and GPU objects flat", async ({ page, playground, studio }) => {
  const rounds = Number(process.env.SOAK_ROUNDS ?? 6);
  test.setTimeout(120_000 + rounds * 10_000);
  const settled = () => page.waitForFunction(() => document.querySelector('canvas[data-busy="false"]'));
  const compilerBytes = await spyOnCompiler(page);
  await studio.open();
  await studio.select("Resolution", "25%");
  await playground.placeCursorAfter("* DP_Weight");
  await page.keyboard.insertText(" / 1");
  let divisor = 1;
  // Each spell ends at the same size.
  const soak = async (rounds: number) => {
    for (let round = rounds - 1; round >= 0; round--) {
      for (let edit = 0; edit < 5; edit++) {
        await page.keyboard.press("Control+Shift+ArrowLeft");
        await page.keyboard.insertText(String(++divisor));
        await settled();
      }
      await page.setViewportSize({ width: 960 + 8 * (round % 37), height: 540 + 8 * (round % 11) });
      await animationFrames(page, 2);
      await settled();
    }
    return { ...(await footprint(page)), compilerBytes: await compilerBytes() };
  };
  // Until the compiler's cache of recent shaders is full.
  const warm = await soak(4);
  await takeCreated(page);
  const soaked = await soak(rounds);
  const shaders = (await takeCreated(page)).filter((name) => name === "createShaderModule").length;
  console.info(`${shaders} shaders later: from ${JSON.stringify(warm)} to ${JSON.stringify(soaked)}`);
  expect(shaders).toBeGreaterThan(rounds * 4);
  expect(soaked.objects).toBeLessThanOrEqual(warm.objects);
  expect(soaked.bytes).toBeLessThanOrEqual(warm.bytes + 256 * 1024);
  expect(soaked.compilerBytes).toBeLessThanOrEqual(warm.compilerBytes + 256 * 1024);
});
