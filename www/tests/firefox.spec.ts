// Firefox's WebGPU refuses some frames that Chromium's takes. Playwright needs its own build of Firefox, so Puppeteer
// drives the system's.

import { execSync } from "node:child_process";
import { test as base, expect } from "@playwright/test";
import { PNG } from "pngjs";
import { launch, type Page } from "puppeteer-core";
import { fragmentOf } from "./playground";
import { CRATE, PIPELINE, SCENE, pixelOf } from "./studio";

const CANVAS = 'canvas[aria-label="Viewport"]';
const NOTES = '[aria-label="Notes on the frame"]';

const test = base.extend<{ firefox: Page }>({
  firefox: async ({ viewport }, use) => {
    const browser = await launch({
      browser: "firefox",
      executablePath: execSync("command -v firefox-esr || command -v firefox").toString().trim(),
      defaultViewport: viewport,
      extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
    });
    const page = await browser.newPage();
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    await use(page);
    await browser.close();
    expect(errors).toEqual([]);
  },
});

test("in Firefox the home page plays, and the device refuses nothing", async ({ firefox, baseURL }) => {
  await firefox.goto(baseURL!);
  const frames = new Set<string | null>();
  const framesSeen = async () => frames.add(await firefox.$eval(CANVAS, (it) => it.getAttribute("data-frame"))).size;
  await firefox.waitForSelector(`${CANVAS}[data-frame]`, { timeout: 90_000 });
  await expect.poll(framesSeen, { timeout: 90_000 }).toBeGreaterThan(4);
  expect(await firefox.$eval(NOTES, (notes) => notes.textContent)).toBe("");
});

test("in Firefox a link compiles and is checked, and an edit changes the picture and is saved", async ({ firefox, baseURL }) => {
  const files = { "CP_Test.dsp": PIPELINE, "scene.toml": SCENE };
  await firefox.goto(`${baseURL}?paused${fragmentOf({ files, open: "CP_Test.dsp" })}`);
  let canvas = (await firefox.waitForSelector(CANVAS))!;
  const color = async () => pixelOf(PNG.sync.read(Buffer.from(await canvas.screenshot())), CRATE);
  await expect.poll(color).toEqual([204, 0, 0]);
  const finding = await firefox.waitForSelector('[aria-label="Problems"] li.error', { timeout: 90_000 });
  expect(await finding!.evaluate((item) => item.textContent)).toContain("writes NaN to Ramp");

  await firefox.click(".cm-content");
  await firefox.keyboard.down("Control");
  await firefox.keyboard.press("End");
  await firefox.keyboard.up("Control");
  await firefox.keyboard.type("pass Green : fullscreen { write Result = SceneColor; hlsl { Result = float4(0, 1, 0, 1); } }");
  await expect.poll(color).toEqual([0, 255, 0]);

  // Once the journal has gone, the edit can come back only from IndexedDB.
  await firefox.waitForFunction(() => !Object.keys(localStorage).some((key) => key.startsWith("passlab:journal")));
  await firefox.reload();
  canvas = (await firefox.waitForSelector(CANVAS))!;
  await expect.poll(color).toEqual([0, 255, 0]);
});
