// Edits in large projects, in the page. These print figures; they assert nothing about speed.

import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { importZip, materialsWithOneHeader, passesWithOneInclude } from "../tests/large-projects";
import { expect, type Playground, test } from "../tests/playground";
import { tint } from "../tests/projects";
import { durations, percentiles } from "./figures";

const KEYS = 100;
const KEY_INTERVAL_MS = 150;

/** Pastes each text over the last, so that the compiler has seen none of them. Prints the time in the worker. */
async function timeEdits(playground: Playground, name: string, text: (round: number) => string): Promise<void> {
  const { page } = playground;
  await playground.compiled();
  await page.evaluate(() => performance.clearMeasures());
  for (let round = 0; round < KEYS; round++) {
    await page.keyboard.insertText(text(round));
    await sleep(KEY_INTERVAL_MS);
    for (let key = 0; key < text(round).length; key++) await page.keyboard.press("Shift+ArrowLeft");
  }
  console.log(`${name}: ${percentiles(await durations(page, "compile"))}`);
}

/** Makes each answer of a worker a measure named `answer`. */
function measureAnswers(page: Page): Promise<unknown> {
  return page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(...parameters: ConstructorParameters<typeof Worker>) {
        super(...parameters);
        this.addEventListener("message", ({ data }: MessageEvent<{ milliseconds: number }>) => {
          performance.measure("answer", { start: 0, duration: data.milliseconds });
        });
      }
    };
  });
}

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  test("20 passes and one include of 3,000 lines", async ({ page, playground }) => {
    await measureAnswers(page);
    await playground.open({ files: passesWithOneInclude(20), open: "A.dsp" });
    await playground.placeCursorAfter("Pixel), 1.0");
    await timeEdits(playground, "a key in one pass", (round) => `${round}1`);
    await playground.openFile("Lib.ush");
    await playground.placeCursorAfter("Filter number 2.");
    await timeEdits(playground, "a comment in the include", String);

    await playground.select("Weight > 0.5");
    const box = await page.evaluate(() => getSelection()!.getRangeAt(0).getBoundingClientRect().toJSON() as DOMRect);
    await page.evaluate(() => performance.clearMeasures());
    for (let round = 0; round < 15; round++) {
      await page.mouse.move(box.x + 10, box.y + box.height / 2, { steps: 2 });
      await expect(page.locator(".cm-tooltip-hover")).toBeVisible();
      await page.mouse.move(900, 300);
      await expect(page.locator(".cm-tooltip-hover")).toBeHidden();
    }
    console.log(`a hover in the include: ${percentiles(await durations(page, "answer"))}`);

    await playground.placeCursorAfter("Filter1(Color, UV);");
    await page.keyboard.insertText(" float Half = ");
    await timeEdits(playground, "a half-typed line in a function that one pass calls", (round) => `${round} +`);
    await expect(playground.problems).not.toHaveCount(0);
    await playground.openFile("scene.toml");
    await playground.append("# ");
    await timeEdits(playground, "no change of code while the include is broken", String);
  });

  test("a key beside an unused model of 56 MB", async ({ context, page, playground }, info) => {
    await playground.open(tint());
    const session = await context.newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async () => (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!.value * 1000;
    const timeKeys = async (when: string) => {
      await playground.openFile("CP_Tint.dsp");
      await playground.append("\n// ");
      await expect(playground.status).toHaveText("Saved");
      const start = await busy();
      await page.keyboard.type("x".repeat(KEYS), { delay: KEY_INTERVAL_MS });
      console.log(`${(((await busy()) - start) / KEYS).toFixed(1)} ms of main thread for a key, ${when}`);
    };
    await timeKeys("while warming up");
    await timeKeys("without the model");
    writeFileSync(info.outputPath("Model.bin"), Buffer.alloc(56e6, 7));
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), playground.choose("Add", "Import files")]);
    await chooser.setFiles(info.outputPath("Model.bin"));
    await expect(playground.notices).toContainText("Added Model.bin");
    await timeKeys("with it");
  });

  test("20,000 files", async ({ page, playground }) => {
    await playground.open(tint());
    const start = performance.now();
    await importZip(playground, materialsWithOneHeader(19_997));
    await expect(page.getByLabel("Project name")).toHaveValue("Large");
    await expect(playground.status).toHaveText("Saved");
    console.log(`zipped, imported and saved in ${((performance.now() - start) / 1000).toFixed(1)} s`);
    await expect(page.getByLabel("Problems")).toHaveAttribute("aria-busy", "false", { timeout: 120_000 });
    console.log(`checked after ${((performance.now() - start) / 1000).toFixed(1)} s`);
    await playground.placeCursorAfter("1.0");
    await timeEdits(playground, "a key in the pipeline", (round) => `${round}1`);
  });
});

test("1,990 materials that share a header of 112 kB", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.drawn();
  await page.evaluate(() => {
    const canvas = document.querySelector('canvas[aria-label="Viewport"]')!;
    addEventListener("hashchange", () => performance.mark("opened"), { capture: true });
    new MutationObserver(() => canvas.hasAttribute("data-frame") && performance.measure("picture", "opened")).observe(canvas, { attributeFilter: ["data-frame"] });
    performance.clearMeasures();
  });
  await playground.openNamed({ name: "Large", files: materialsWithOneHeader(1990), open: "A.dsp" });
  await playground.drawn();
  const [compile, picture] = [(await durations(page, "compile"))[0]!, (await durations(page, "picture"))[0]!];
  console.log(`from the link to the picture: ${picture.toFixed(0)} ms, of which the compile takes ${compile.toFixed(0)} ms`);
  await playground.placeCursorAfter("1.0");
  await timeEdits(playground, "a key in the pipeline", (round) => `${round}1`);
  await (await playground.showTree()).getByTitle("Materials", { exact: true }).click();
  await playground.openFile("Lib.dsh");
  await playground.placeCursorAfter("* 2.5");
  await timeEdits(playground, "a key in the header", (round) => `${round}1`);
});
