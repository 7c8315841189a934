// The browser's part of docs/performance.md. These print figures; they assert nothing about speed.

/// <reference types="@webgpu/types" />

import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { expect, type Playground, test } from "../tests/playground";
import { durations, percentiles } from "./figures";

const KEYSTROKES = 300;
const KEY_INTERVAL_MS = 150;
/** As a finger does. A key that comes up at once makes Chromium hold the compiler's answer back for one more frame. */
const KEY_HELD_MS = 70;

/** Records each key's time to the painted frame that has its underline, and every long task. */
function watchTyping(): void {
  const isUnderlined = (): boolean => document.querySelector(".cm-lintRange-error") !== null;
  let [pressed, underlined] = [0, isUnderlined()];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    const start = pressed;
    if (isUnderlined() && !underlined) requestAnimationFrame(() => setTimeout(() => performance.measure("underline", { start })));
    underlined = isUnderlined();
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
  new PerformanceObserver((tasks) => {
    for (const { startTime, duration } of tasks.getEntries()) performance.measure("long task", { start: startTime, duration });
  }).observe({ type: "longtask" });
  performance.clearMeasures();
}

/** Types at a quick typist's pace. It does not poll the page meanwhile, which would be most of the page's work. */
async function timeTypos(page: Page, count: number): Promise<void> {
  await page.evaluate(watchTyping);
  for (let key = 0; key < 2 * count; key++) {
    await page.keyboard.press(key % 2 ? "Backspace" : "@", { delay: KEY_HELD_MS });
    await sleep(KEY_INTERVAL_MS - KEY_HELD_MS);
  }
  console.log(`keystroke to underline: ${percentiles(await durations(page, "underline"))}`);
  console.log(`main-thread tasks over 50 ms: [${(await durations(page, "long task")).join(", ")}]`);
}

// The example is fixed, so that the figures stay comparable as the gallery grows.
async function openReflections(playground: Playground): Promise<void> {
  await playground.open("#example=reflections");
  await playground.placeCursorAfter("Result = DreamPassSample(Scene, UV)");
}

test.use({ checks: true });

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  test("typing in the Reflections example", async ({ page, playground }) => {
    await openReflections(playground);
    await page.keyboard.insertText(" * 1.");
    await playground.compiled();

    // Every keystroke gives code that the compiler has not seen.
    await page.evaluate(() => performance.clearMeasures());
    for (let key = 0; key < KEYSTROKES; key++) {
      await page.keyboard.insertText(String(key));
      await sleep(KEY_INTERVAL_MS);
      await playground.compiled();
      await expect(playground.problems).toHaveCount(0);
      for (let digit = 0; digit < String(key).length; digit++) await page.keyboard.press("Shift+ArrowLeft");
    }
    console.log(`recompile: ${percentiles(await durations(page, "compile"))}`);

    await page.keyboard.press("ArrowRight");
    await timeTypos(page, 100);
  });
});

test("typing while the scene plays", async ({ page, playground }) => {
  await openReflections(playground);
  await playground.drawn();
  await playground.button("Play").first().click();
  await sleep(15_000);
  await playground.editor.focus();
  await timeTypos(page, 100);
});

test("script time per frame of the sample scene", async ({ context, page, playground }) => {
  await page.goto("./?unchecked");
  const session = await context.newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const drawn = async (): Promise<number> => Number(await playground.canvas.getAttribute("data-frame"));
  const readAfter = async (frames: number): Promise<{ frame: number; script: number; clock: number }> => {
    const first = await drawn();
    do await sleep(10_000);
    while ((await drawn()) < first + frames);
    const { metrics } = await session.send("Performance.getMetrics");
    const script = metrics.find((metric) => metric.name === "ScriptDuration")!.value;
    return { frame: await drawn(), script: script * 1000, clock: performance.now() / 1000 };
  };
  const start = await readAfter(60);
  const end = await readAfter(120);
  const frames = end.frame - start.frame;
  const adapter = await page.evaluate(async () => (await navigator.gpu.requestAdapter())!.info.vendor);
  console.log(`${((end.script - start.script) / frames).toFixed(2)} ms of script per frame`);
  console.log(`${(frames / (end.clock - start.clock)).toFixed(1)} frames a second on an adapter from ${adapter}`);
});
