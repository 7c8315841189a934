import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { PNG } from "pngjs";
import { readExamples } from "../build/catalog";
import { expect, test } from "./playground";
import { TINT, tint } from "./projects";

async function seriousFaults(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

test("an edit changes the picture, and a typo leaves the last good one running", async ({ playground }) => {
  const painted = (colour: string) => TINT.replace("BeforePostProcess", "PostProcess.AfterTonemap").replace("Texel * Amount", colour);
  const middle = async () => {
    await playground.drawn();
    const { data, width, height } = PNG.sync.read(await playground.canvas.screenshot());
    const at = ((height >> 1) * width + (width >> 1)) * 4;
    return [...data.subarray(at, at + 3)];
  };
  await playground.open(tint(painted("float4(1, 0, 0, 1)")));
  await expect.poll(middle).toEqual([255, 0, 0]);
  await playground.replace("1, 0, 0, 1", "0, 1, 0, 1");
  await expect.poll(middle).toEqual([0, 255, 0]);
  await playground.replace("0, 1, 0, 1", "0, 0, one, 1");
  await expect(playground.problems).toHaveCount(1);
  expect(await middle()).toEqual([0, 255, 0]);
  await expect(playground.page.getByText(/last good/i)).toBeVisible();
  expect(await seriousFaults(playground.page)).toEqual([]);
});

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  test("every example of the gallery opens compiled before the compiler has come", async ({ page, playground }) => {
    await playground.holdBack();
    for (const { id, title } of readExamples(`${import.meta.dirname}/../examples`)) {
      await page.goto("about:blank");
      await page.goto(`./#example=${id}`);
      await expect(page.getByLabel("Project name")).toHaveValue(title);
      await expect(page.locator(".problems .tally:visible").first()).toBeVisible();
    }
  });

  test("the first screen needs no download but the page's own files", async ({ page, playground }) => {
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await playground.open();
    await expect(playground.editor).toContainText("#pragma pipeline");
    await expect(playground.problems).toHaveCount(0);
    await expect(page.getByText("needs WebGPU")).toBeVisible();
    expect(requests.filter((url) => /media-|\.json$|\.png$/.test(url))).toEqual([]);
  });

  for (const colorScheme of ["dark", "light"] as const) {
    test(`axe finds no serious fault in the ${colorScheme} page`, async ({ page, playground }) => {
      await page.emulateMedia({ colorScheme });
      await playground.open();
      await playground.replace("R8", "R9");
      await expect(playground.problems).not.toHaveCount(0);
      await playground.button("Examples").click();
      expect(await seriousFaults(page)).toEqual([]);
      await page.keyboard.press("Escape");
      await page.setViewportSize({ width: 390, height: 844 });
      expect(await seriousFaults(page)).toEqual([]);
    });
  }

  test("the viewport is the largest pane, and at phone width the panes stack", async ({ page, playground }) => {
    const box = async (selector: string) => (await page.locator(selector).boundingBox())!;
    const area = async (selector: string) => box(selector).then(({ width, height }) => width * height);
    for (const [width, height] of [[1920, 1080], [1280, 720]] as const) {
      await page.setViewportSize({ width, height });
      await playground.open();
      expect(await area(".picture canvas")).toBeGreaterThan(await area(".editor-body"));
    }
    await page.setViewportSize({ width: 390, height: 844 });
    const [picture, editor] = [await box(".picture"), await box(".editor-body")];
    expect([picture.width, editor.width]).toEqual([390, 390]);
    expect(editor.y).toBeGreaterThanOrEqual(picture.y + picture.height);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  test("at 1280 by 720 the code has 72 columns, and an empty list of problems only its heading", async ({ page, playground }) => {
    const height = async (selector: string) => (await page.locator(selector).first().boundingBox())!.height;
    await playground.open(tint(`// ${"x ".repeat(34)}x\n//\n${TINT}`));
    expect(await height(".cm-line")).toBeCloseTo(await height(".cm-line:nth-child(2)"));
    expect(await height(".problems")).toBeLessThanOrEqual(32);
    await playground.append(`${"\n".repeat(20)}?`);
    await expect(playground.problems.first()).toBeInViewport({ ratio: 0.9 });
    await expect(page.locator(".cm-activeLine")).toBeInViewport({ ratio: 0.9 });
  });

  test("on a phone the picture and Undo stay in sight while one tunes, and the tree makes way for the code", async ({ page, playground }) => {
    await page.setViewportSize({ width: 390, height: 664 });
    await playground.open();
    const slider = page.getByRole("slider", { name: "Weight" });
    await page.getByRole("tab", { name: "Details" }).click();
    await expect(slider).toBeInViewport();
    await slider.click();
    for (const part of [playground.canvas, playground.undo, slider]) await expect(part).toBeInViewport({ ratio: 0.95 });

    const tree = await playground.showTree();
    await expect(tree).toBeInViewport();
    await expect(page.locator(".editor-body")).toBeInViewport({ ratio: 0.3 });
    await playground.openFile("M_Mask.dss");
    await expect(tree).toBeHidden();
    await expect(page.locator(".editor-body")).toBeInViewport({ ratio: 0.9 });
  });

  test("panes resize, and menus work, with the mouse and from the keyboard", async ({ page, playground }) => {
    await playground.open();
    const width = async () => Math.round((await page.locator(".picture").boundingBox())!.width);
    const splitter = page.getByRole("separator", { name: "Picture width" });
    const before = await width();
    const { x, y } = (await splitter.boundingBox())!;
    await page.mouse.move(x, y + 100);
    await page.mouse.down();
    await page.mouse.move(x - 128, y + 100, { steps: 4 });
    await page.mouse.up();
    expect(Math.abs((await width()) - before - 128)).toBeLessThanOrEqual(1);
    await splitter.press("ArrowRight");
    await expect(splitter).toHaveAttribute("aria-valuenow", String(Math.round(((before + 128) / 1280) * 100) - 2));

    await playground.button("Examples").press("Enter");
    for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await expect(page).toHaveURL(/#example=x-ray$/);
    await expect(playground.button("Examples")).toBeFocused();
  });
});
