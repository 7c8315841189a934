import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { PNG } from "pngjs";
import { TINT } from "./projects";
import { CRATE, MOVER, PIPELINE, expect, pixelOf, test } from "./studio";

type Camera = { position: number[]; target: number[] };

test("the camera flies, frames the selection, and comes back to a bookmark", async ({ page, playground, studio }) => {
  const camera = async () => (await playground.shared()).camera as Camera;
  await studio.open();
  await playground.canvas.press("Shift+Digit1");
  await page.mouse.move(...(await studio.locate(CRATE)));
  await page.mouse.down({ button: "right" });
  await page.keyboard.press("KeyE", { delay: 300 });
  await studio.after(page.mouse.up({ button: "right" }));
  await studio.after(playground.canvas.press("KeyW"));
  const risen = await camera();
  expect([risen.position.slice(0, 2), risen.position[2]! > 0]).toEqual([[-500, 0], true]);
  await studio.drag([0.25, 0.7], [0.75, 0.7], "right");
  expect(await camera()).toEqual({ position: risen.position, target: [-500, 500, risen.position[2]!].map((at) => expect.closeTo(at, -1)) });

  await studio.after(playground.canvas.press("Digit1"));
  await studio.click(MOVER);
  const [mark, [x]] = [(await page.locator(".selection-mark").boundingBox())!, await studio.locate(MOVER)];
  expect([mark.x < x, x < mark.x + mark.width, mark.width < 120]).toEqual([true, true, true]);
  await studio.after(playground.canvas.press("f"));
  expect((await camera()).target).toEqual([0, -200, 0]);
  expect((await playground.shared()).bookmarks).toEqual({ 1: { position: [-500, 0, 0], target: [0, 0, 0] } });

  await studio.select("Object", "Click an object, or choose one");
  await studio.after(playground.canvas.press("f"));
  expect((await camera()).target).toEqual([0, -100, 0]);
  await playground.reload();
  await playground.drawn();
  await playground.canvas.press("Digit1");
  expect(await camera()).toEqual({ position: [-500, 0, 0], target: [0, 0, 0] });
});

test("a model is one click from the scene, is framed, and lends its camera", async ({ page, playground }) => {
  const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
  const model = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0, 1] }],
    nodes: [{ mesh: 0 }, { camera: 0, translation: [0, 1, 4] }],
    cameras: [{ name: "Front", type: "perspective", perspective: { yfov: 0.5, znear: 0.1 } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ uri: "Sail.bin", byteLength: corners.length }],
  };
  await playground.open({ files: { "CP_Tint.dsp": TINT } });
  await playground.drop({ "Sail.gltf": Buffer.from(JSON.stringify(model)), "Sail.bin": corners });
  await playground.button("Add to the scene").click();
  await playground.compiled();
  await expect(playground.problems).toHaveCount(0);
  expect((await playground.saved())["scene.toml"]).toMatch(/base = "courtyard-1"[^]*name = "Sail"\nmesh = "Sail.gltf"/);
  await expect(page.locator(".selection-mark")).toBeVisible();
  const { target } = (await playground.shared()).camera as { target: number[] };
  expect(target.map(Math.abs).sort()).toEqual([0, 50, 50]);

  await page.getByRole("tabpanel").getByText("Camera", { exact: true }).click();
  await playground.button(/^Look through .* of Sail/).click();
  await expect.poll(async () => (await playground.saved())["scene.toml"]).toContain("[camera]\nposition = [0, 400, 100]");

  const uri = async (path: string) => {
    const assets = (await playground.shared()).assets as Record<string, string> | undefined;
    return (JSON.parse(Buffer.from(assets?.[path] ?? "e30", "base64").toString()) as Partial<typeof model>).buffers?.[0]!.uri;
  };
  await playground.renameFile("Sail.gltf", "Ship/Sail.gltf");
  await expect.poll(() => uri("Ship/Sail.gltf")).toBe("../Sail.bin");
  await playground.renameFile("Sail.bin", "Ship/Main sail.bin");
  await expect.poll(() => uri("Ship/Sail.gltf")).toBe("Main%20sail.bin");
  await playground.undo.click();
  await expect.poll(() => uri("Ship/Sail.gltf")).toBe("../Sail.bin");
  await expect(playground.notices).not.toContainText("missing");
});

test("the picture keeps a shape, and is saved as a still and as a clip with every frame", async ({ page, playground, studio }) => {
  const dialog = page.getByRole("dialog");
  const fill = async (values: Record<string, number>) => {
    for (const [name, value] of Object.entries(values)) await dialog.getByLabel(name).fill(String(value));
  };
  await studio.open({ "CP_Test.dsp": PIPELINE.replace("Counting = true", "Counting = false") });
  await playground.button("Camera").click();
  await studio.select("Shape of the picture", "1:1");
  await playground.reload();
  await playground.drawn();
  const { width, height } = await playground.canvas.evaluate((canvas: HTMLCanvasElement) => ({ width: canvas.width, height: canvas.height }));
  expect(width).toBe(height);

  await playground.choose("Camera", "Save a still");
  await fill({ Width: 161, Height: 90, "Time in": 1, "End of": 1.5, "Frames a": 24 });
  const still = await playground.download(() => playground.button("Save a still").click());
  const picture = PNG.sync.read(still.bytes);
  expect([still.name, picture.width, picture.height, pixelOf(picture, [0.53, 0.5])]).toEqual(["CP_Test.png", 161, 90, [204, 0, 0]]);

  await fill({ "End of": 500 });
  await playground.button("Record a clip").click();
  await expect(dialog).toContainText(/Drawing frame \d+ of 11976/);
  await playground.button("Cancel").click();
  await playground.button("Close").click();
  await playground.choose("Camera", "Save a still");
  await fill({ "Time in": 1, "End of": 1.5 });
  const clip = await playground.download(() => playground.button("Record a clip").click());
  const track = (await new Input({ source: new BufferSource(clip.bytes), formats: ALL_FORMATS }).getPrimaryVideoTrack())!;
  expect([clip.name, await track.getCodedWidth(), (await track.computePacketStats()).packetCount]).toEqual(["CP_Test.mp4", 162, 12]);
  const shown = await page.evaluate(async (bytes) => {
    const video = Object.assign(document.createElement("video"), { src: URL.createObjectURL(new Blob([new Uint8Array(bytes)])) });
    // Only a frame that has been presented is sure to be drawn.
    await new Promise((resolve) => document.body.appendChild(video).requestVideoFrameCallback(resolve));
    const context = new OffscreenCanvas(162, 90).getContext("2d")!;
    context.drawImage(video, 0, 0);
    return [...context.getImageData(85, 45, 1, 1).data];
  }, [...clip.bytes]);
  expect(shown).toEqual([204, 0, 0, 255].map((level) => expect.closeTo(level, -1.3)));
});

test("a frame that takes seconds pauses the view, says why, and it reopens without drawing", async ({ page, playground, studio }) => {
  await page.addInitScript(() => {
    const done = Object.getOwnPropertyDescriptor(GPUQueue.prototype, "onSubmittedWorkDone")!.value as () => Promise<undefined>;
    GPUQueue.prototype.onSubmittedWorkDone = async function () {
      if (document.body.dataset.slow) await new Promise((resolve) => setTimeout(resolve, 2600));
      return done.call(this);
    };
  });
  await studio.open({ "CP_Test.dsp": PIPELINE.replace("Counting = true", "Counting = false") });
  await playground.button("Play").click();
  await page.evaluate(() => (document.body.dataset.slow = "yes"));
  await expect(studio.notes).toContainText(/The view has paused, because a frame took \d/);
  await page.goto(page.url().replace("paused&", ""));
  const held = page.getByText(/When this project last ran, a frame took \d/);
  await expect(held).toBeVisible();
  await playground.append("// Mine\n");
  await playground.saved();
  await playground.reload();
  await expect(held).toBeVisible();
  await expect(playground.canvas).toHaveAttribute("data-busy", "false");
  await expect(playground.canvas).not.toHaveAttribute("data-frame");

  await studio.press("Draw it paused");
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
  // Frames are quick again in this page, so the note goes, and does not come back.
  await studio.press("Step one frame");
  await expect(studio.notes).toBeEmpty();
  await playground.reload();
  await playground.drawn();
});
