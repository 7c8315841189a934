// The browser's part of docs/performance.md. These print figures; they assert nothing about speed.

import { basename } from "node:path";
import { brotliCompressSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { readExamples } from "../build/catalog";
import { expect, test } from "../tests/playground";

const KEYSTROKES = 300;

function percentiles(values: number[]): string {
  const sorted = values.toSorted((left, right) => left - right);
  const at = (share: number): string => sorted[Math.ceil(share * sorted.length) - 1]!.toFixed(1);
  return `median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, of ${values.length}`;
}

function durations(page: Page, name: string): Promise<number[]> {
  return page.evaluate((name) => performance.getEntriesByName(name).map((entry) => entry.duration), name);
}

/** Records each key's time to the next change in the underlines, and every long task. */
function watchTyping(): void {
  const isUnderlined = (): boolean => document.querySelector(".cm-lintRange-error") !== null;
  let [pressed, underlined] = [0, isUnderlined()];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    if (isUnderlined() && !underlined) performance.measure("underline", { start: pressed });
    underlined = isUnderlined();
  }).observe(document.body, { subtree: true, childList: true, attributes: true });
  new PerformanceObserver((tasks) => {
    for (const { startTime, duration } of tasks.getEntries()) performance.measure("long task", { start: startTime, duration });
  }).observe({ type: "longtask" });
  performance.clearMeasures();
}

test.describe("without the software GPU, which would take both cores", () => {
  test.use({ webgpu: false });

  test("typing in the largest example", async ({ page, playground }) => {
    const examples = readExamples(`${import.meta.dirname}/../examples`);
    const largest = examples.toSorted((left, right) => right.project.length - left.project.length)[0]!;
    await playground.open(`#example=${largest.id}`);
    await playground.placeCursorAfter("Result = DreamPassSample(Scene, UV)");
    await page.keyboard.insertText(" * 1.");
    await playground.compiled();

    // Every keystroke gives code that the compiler has not seen.
    await page.evaluate(watchTyping);
    for (let key = 0; key < KEYSTROKES; key++) {
      await page.keyboard.insertText(String(key));
      await playground.compiled();
      await expect(playground.problems).toHaveCount(0);
      for (let digit = 0; digit < String(key).length; digit++) await page.keyboard.press("Shift+ArrowLeft");
    }
    console.log(`${largest.id}, recompile: ${percentiles(await durations(page, "compile"))}`);

    await page.keyboard.press("ArrowRight");
    for (let typo = 0; typo < 100; typo++) {
      await page.keyboard.press("@");
      await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
      await page.keyboard.press("Backspace");
      await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
    }
    console.log(`keystroke to underline: ${percentiles(await durations(page, "underline"))}`);
    console.log(`main-thread tasks over 50 ms: [${(await durations(page, "long task")).join(", ")}]`);
  });
});

test("the download for the first picture", async ({ context, playground }) => {
  const addresses = new Set<string>();
  context.on("request", (request) => addresses.add(request.url()));
  await playground.open();
  await playground.drawn();
  let total = 0;
  for (const address of [...addresses].filter((address) => address.startsWith("http"))) {
    const kilobytes = brotliCompressSync(await (await context.request.get(address)).body()).length / 1000;
    console.log(`${kilobytes.toFixed(0).padStart(6)} kB  ${basename(address)}`);
    total += kilobytes;
  }
  console.log(`${total.toFixed(0).padStart(6)} kB  in all, with brotli`);
});

test("script time per frame of the sample scene", async ({ context, page, playground }) => {
  await page.goto("./");
  const session = await context.newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const readAt = async (frame: number): Promise<{ frame: number; seconds: number }> => {
    const drawn = async (): Promise<number> => Number(await playground.canvas.getAttribute("data-frame"));
    await expect.poll(drawn, { timeout: 280_000, intervals: [2000] }).toBeGreaterThan(frame);
    const { metrics } = await session.send("Performance.getMetrics");
    return { frame: await drawn(), seconds: metrics.find((metric) => metric.name === "ScriptDuration")!.value };
  };
  const start = await readAt(60);
  const end = await readAt(start.frame + 120);
  console.log(`${((1000 * (end.seconds - start.seconds)) / (end.frame - start.frame)).toFixed(2)} ms of script per frame`);
});
