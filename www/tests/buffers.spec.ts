import { PNG } from "pngjs";
import { CRATE, MOVER, SKY, expect, pixelOf, test } from "./studio";

test("a buffer shows its channels, range, faults and exact texels", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.tab("Buffers");
  await studio.press(/^Ramp/);
  const [plain, nan, infinite] = await Promise.all([studio.rampTexel(2, 2), studio.rampTexel(1, 3), studio.rampTexel(6, 3)]);
  await expect(await studio.hover(plain)).toHaveText(/^2, 2\s*r 0.25 g 20 b 0.1 a 1\s*$/);
  const picture = await studio.picture();
  expect([plain, nan, infinite].map((point) => pixelOf(picture, point))).toEqual([
    [64, 255, expect.closeTo(25.5, -0.5)],
    [255, 0, 255],
    [0, 255, 255],
  ]);

  const statistics = page.getByRole("group", { name: "Statistics" });
  await expect(statistics.locator("dl > div")).toHaveText([
    /r\s*0 to 0.875/,
    /g\s*0 to 30/,
    /b\s*0.1 to 0.1/,
    /NaN\s*1 texel/,
    /Infinite\s*1 texel/,
  ]);

  await studio.press("G");
  await studio.press("Fit");
  await expect(studio.number("Range to")).toHaveValue("30");
  expect(await studio.color(plain)).toEqual([170, 170, 170]);
  // A bar for each of the four rows.
  const outline = await statistics.getByRole("img", { name: "Histogram" }).locator("path").getAttribute("d");
  const bars = outline!.split("V").slice(1, -1).flatMap((step, bin) => (step.startsWith("100") ? [] : [bin]));
  expect(bars).toEqual([0, 42, 85, 127]);

  const png = await playground.download(() => playground.button("Save as PNG").click());
  const saved = PNG.sync.read(png.bytes);
  expect([png.name, saved.width, saved.height, pixelOf(saved, [0.3, 0.3])]).toEqual(["Ramp.png", 8, 4, [85, 85, 85]]);
  const exr = await playground.download(() => playground.button("Save as EXR").click());
  expect([exr.name, exr.bytes.readUInt32BE(0)]).toEqual(["Ramp.exr", 0x762f3101]);
});

test("depth is in centimetres, and the wheel and the keys reach any texel", async ({ page, playground, studio }) => {
  const position = async () => /(\d+), (\d+)/.exec(await studio.readout.innerText())!.slice(1).map(Number);
  await studio.open();
  await studio.select("View", "CustomStencil");
  await expect(await studio.hover(CRATE)).toContainText("stencil 3");
  await studio.select("View", "SceneDepth");
  await expect(await studio.hover(SKY)).toContainText("infinitely far");
  await expect(await studio.hover(MOVER)).toContainText("450.00 cm");
  expect(await studio.color(MOVER)).toEqual([38, 38, 38]);

  const before = await position();
  for (let turn = 0; turn < 3; turn++) await studio.after(page.mouse.wheel(0, -500));
  await expect(playground.button("20.1×")).toBeVisible();
  expect(await position()).toEqual(before);
  expect(await studio.color([0.9, 0.9])).toEqual([38, 38, 38]);

  await studio.after(playground.canvas.press("ArrowDown"));
  const [x, y] = await position();
  await studio.after(playground.canvas.press("Shift+ArrowRight"));
  expect(await position()).toEqual([x! + 1, y]);
});

test("a buffer can be seen after any step, and thumbnails follow the frame", async ({ playground, studio }) => {
  const thumbnail = () =>
    playground.button(/^SceneColor/).locator("canvas").evaluate((canvas: HTMLCanvasElement) => {
      return [...canvas.getContext("2d")!.getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data];
    });
  await studio.open();
  await studio.tab("Buffers");
  await expect(studio.panel.getByRole("listitem")).toHaveCount(2 + 12);
  expect(await thumbnail()).toEqual([204, 0, 0, 255]);
  await studio.after(playground.replace("Level = 0.8", "Level = 0.2"));
  expect(await thumbnail()).toEqual([51, 0, 0, 255]);

  await studio.press(/^SceneColor/);
  expect(await studio.color(SKY)).toEqual([0, 0, 0]);
  await studio.select("Moment in the frame", "after Count");
  expect((await studio.color(SKY))[2]).toBeGreaterThan(20);
  await studio.select("Moment in the frame", "after Depth prepass");
  await expect(playground.page.getByText("SceneColor does not exist at this moment")).toBeVisible();
});

test("a watched expression is shown as an image and as numbers", async ({ playground, studio }) => {
  await studio.open();
  await playground.select("Color * Gain");
  await studio.press("Watch selection");
  await expect(await studio.hover(SKY)).toHaveText(/r 0.8 g 0 b 0\s*$/);
  expect(await studio.color(SKY)).toEqual([204, 0, 0]);

  await playground.select("Covered");
  await studio.press("Watch selection");
  await expect(await studio.hover(CRATE)).toHaveText(/r 1\s*$/);
  await studio.after(playground.replace("== 3", "!= 3"));
  await expect(await studio.hover(SKY)).toHaveText(/r 1\s*$/);

  await studio.press("Back to the picture");
  expect(await studio.color(SKY)).toEqual([204, 0, 0]);
});
