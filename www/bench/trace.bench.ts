// The time from a click on a pixel to its values on screen. It prints figures, and asserts nothing about speed.

import { test } from "../tests/studio";
import { durations, percentiles } from "./figures";

const CLICKS = 31;

test("from a click to the values", async ({ page, playground, studio }) => {
  await playground.open("#example=outline");
  await playground.drawn();
  await studio.tab("Trace");
  await page.evaluate(() => {
    let start: number | undefined;
    addEventListener("pointerup", (event) => (start = event.timeStamp), true);
    // Only the first trace after a click is the one that the user waits for.
    const painted = () => {
      const options = { start };
      if (start !== undefined) requestAnimationFrame(() => setTimeout(() => performance.measure("trace", options)));
      start = undefined;
    };
    new PerformanceObserver((marks) => marks.getEntriesByName("trace shown").forEach(painted)).observe({ type: "mark" });
  });
  for (let click = 0; click <= CLICKS; click++) {
    await studio.click([0.3 + click / 100, 0.5]);
    await page.waitForFunction((count) => performance.getEntriesByName("trace").length > count, click);
  }
  const [first, ...later] = await durations(page, "trace");
  console.log(`first pin, after the Trace tab has loaded the panel and built the shader: ${first!.toFixed(0)} ms`);
  console.log(`later pins: ${percentiles(later)}`);
});
