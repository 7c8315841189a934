import { linkIn } from "./playground";
import { CRATE, MOVER, SKY, expect, pixelOf, test } from "./studio";

const RED = [204, 0, 0];
const BLACK = [0, 0, 0];

test("an edit changes the picture, and a typo keeps the last good one running", async ({ playground, studio }) => {
  await studio.open();
  expect(await studio.color(CRATE)).toEqual(RED);
  await studio.after(playground.replace("Color * Gain", "Color.gbr * Gain"));
  expect(await studio.color(CRATE)).toEqual([0, 0, 204]);

  await studio.after(playground.replace("* Covered", "* Coverd"));
  await expect(playground.problems).toContainText(["Coverd"]);
  const stale = playground.button(/Stale: running the last good CP_Test.dsp/);
  await expect(stale).toBeVisible();
  await studio.press("Step one frame");
  expect(await studio.color(CRATE)).toEqual([0, 0, 204]);
  expect(await studio.framesCounted()).toBe(2);

  await stale.click();
  await studio.after(playground.page.keyboard.insertText("Covered"));
  await expect(stale).toBeHidden();
});

test("Velocity shows a moving object under a still camera, which camera-only vectors miss", async ({ studio }) => {
  await studio.open();
  await studio.press("Step one frame");
  await studio.select("View", "Velocity");
  const moved = ((await studio.size()).width * 2) / 900;
  const [, right, down] = /(\S+) px right, (\S+) px down/.exec(await (await studio.hover(MOVER)).innerText())!;
  expect(Number(right)).toBeCloseTo(moved, 2);
  expect(Number(down)).toBeCloseTo(0, 2);
  await expect(await studio.hover(CRATE)).toContainText("+0.000 px right");
  await expect(await studio.hover(SKY)).toContainText("not written");

  const withArrows = await studio.picture();
  await studio.press("Arrows");
  const plain = await studio.picture();
  expect(withArrows.data.equals(plain.data)).toBe(false);
  expect(pixelOf(plain, MOVER)[0]).toBeCloseTo(255 * Math.sqrt(moved / 2), -0.5);
  expect(pixelOf(plain, CRATE)).toEqual(BLACK);

  await studio.press("Camera only");
  expect(await studio.color(MOVER)).toEqual(BLACK);
  await expect(await studio.hover(MOVER)).toContainText(/True vectors \+[1-9].*Camera only \+0.000 px right/);
  await studio.drag(CRATE, [0.1, 0.5]);
  expect(await studio.color(MOVER)).toEqual(pixelOf(plain, MOVER));
});

test("time is paused, stepped, scrubbed and restarted, and an edit does not move it", async ({ playground, studio }) => {
  const clock = studio.number("Time in seconds");
  await studio.open();
  await studio.press("Step one frame");
  await studio.press("Step one frame");
  await studio.after(playground.replace("+ 1; }", "+ 10; }"));
  await expect(clock).toHaveValue("0.033");
  expect(await studio.framesCounted()).toBe(12);

  await studio.after(playground.page.getByRole("slider", { name: "Scrub time" }).fill("3.5"));
  await expect(clock).toHaveValue("3.500");
  await studio.select("View", "SceneDepth");
  await expect(await studio.hover([0.5 + 220 / 900, 0.5])).toContainText("450.00 cm");

  await studio.press("Restart");
  await expect(clock).toHaveValue("0.000");
  expect(await studio.framesCounted()).toBe(10);

  await playground.button("Play").click();
  await expect.poll(async () => Number(await clock.inputValue())).toBeGreaterThan(0.2);
  await studio.press("Pause");
});

test("the camera orbits, pans and zooms by mouse, keys and touch", async ({ page, playground, studio }) => {
  const camera = async () => linkIn(await playground.share()).camera as { position: number[]; target: number[] };
  const near = (values: number[]) => values.map((value) => expect.closeTo(value, -1.3));
  await studio.open();

  await studio.drag([0.25, 0.7], [0.75, 0.7]);
  expect(await camera()).toEqual({ position: near([0, -500, 0]), target: [0, 0, 0] });
  await studio.after(playground.choose("Camera", "Reset the camera"));
  await studio.drag(CRATE, [0.75, 0.5], "middle");
  const panned = await studio.picture();
  expect([pixelOf(panned, CRATE), pixelOf(panned, [0.77, 0.5])]).toEqual([BLACK, RED]);

  await playground.canvas.press("Home");
  await page.mouse.wheel(0, -500 * Math.log(2));
  await playground.drawn();
  expect((await camera()).position).toEqual(near([-250, 0, 0]));
  await playground.canvas.press("-");
  await playground.canvas.press("Shift+ArrowDown");
  const { position, target } = await camera();
  expect(position[0]).toBeCloseTo(-312.5, -1);
  expect(target[2]).toBeGreaterThan(10);

  await playground.canvas.press("Home");
  const touch = await page.context().newCDPSession(page);
  const [x, y] = await studio.locate(CRATE);
  const fingers = (gap: number) => [-gap, gap].map((offset, id) => ({ x: x + offset, y, id }));
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(40) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(80) });
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const pinched = await camera();
  expect(pinched.target[0]! - pinched.position[0]!).toBeCloseTo(250, -1);
});

test("the wipe compares the picture with and without the pipeline", async ({ page, studio }) => {
  await studio.open();
  await studio.press("Compare with and without the pipeline");
  const [left, right] = [[0.48, 0.5] as const, [0.52, 0.5] as const];
  const halves = await studio.picture();
  expect(pixelOf(halves, right)).toEqual(RED);
  expect(Math.min(...pixelOf(halves, left))).toBeGreaterThan(50);
  await studio.after(page.getByRole("slider", { name: "Divider" }).press("Home"));
  expect(await studio.color(left)).toEqual(RED);
});

test("a link restores the camera, time, values and inspected buffer", async ({ page, playground, studio }) => {
  // With history, the paused link would first settle, which takes a software adapter a minute.
  await studio.open({}, { values: { Counting: false } });
  await studio.drag([0.5, 0.7], [0.55, 0.75]);
  await studio.enter("Time in seconds", 0.5);
  await studio.press("Step one frame");
  await studio.enter("Level", 0.4);
  await studio.select("View", "Velocity");
  await studio.enter("Range to", 3);
  await studio.press("Zoom in");
  const [seen, link] = [await studio.picture(), await playground.share()];

  await page.goto("about:blank");
  await studio.after(page.goto(link));
  await expect(playground.button("Play")).toBeVisible();
  await expect(studio.number("Time in seconds")).toHaveValue("0.517");
  await expect(studio.number("Level")).toHaveValue("0.4");
  const restored = await studio.picture();
  const differing = restored.data.filter((byte, index) => Math.abs(byte - seen.data[index]!) > 8).length;
  expect(seen.data.filter((byte, index) => index % 4 === 0 && byte > 100).length).toBeGreaterThan(1000);
  expect(differing).toBeLessThan(100);
});

test("a part of a link's view that cannot be read costs only itself", async ({ playground, studio }) => {
  await studio.open({}, { camera: "left", time: -1, values: { Level: 1, Tint: true }, inspect: { buffer: "Gone" } });
  await expect(playground.notices).toContainText("time, camera");
  expect(await studio.color(CRATE)).toEqual([255, 0, 0]);
});

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  test("the viewport says what is missing, and the panels that need no picture work", async ({ page, playground }) => {
    await playground.open();
    await expect(page.getByRole("heading", { name: "The picture needs WebGPU" })).toBeVisible();
    await expect(page.getByRole("slider", { name: "Width" })).toBeVisible();
    await page.getByRole("tab", { name: "Details" }).press("End");
    await expect(page.getByRole("region", { name: "Generated WGSL" })).toContainText("@compute");
  });
});
