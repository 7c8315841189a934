// A scene whose pixels can be worked out by hand, and ways to look at the viewport as a user does.

import type { Locator } from "@playwright/test";
import { PNG } from "pngjs";
import { test as base, expect, type Files, type Playground } from "./playground";

export { expect };

/**
 * The camera is 450 cm from the front faces of both cubes, and there the view spans 900 cm. Crate is in the middle.
 * Mover starts 200 cm to its left and goes right, 2 cm a frame.
 */
export const SCENE = `[view]
effects = []

[sun]
shadows = false

[[object]]
name = "Crate"
mesh = "cube"
layers = ["Highlight"]
stencil = 3

[[object]]
name = "Mover"
mesh = "cube"
position = [0, -200, 0]
velocity = [0, 120, 0]
`;

/** Paints Crate in Tint times Level, and all else black. Frames counts frames, and Ramp has a NaN and an infinity. */
export const PIPELINE = `#pragma pipeline(Injection = PostProcess.AfterTonemap)

/// @group Look   @slider 0 1   @desc How bright.
uniform float Level = 0.8;
/// @group Look   @sort -1
uniform float3 Tint = float3(1.0, 0.0, 0.0);
uniform bool Counting = true;

buffer Ramp : RGBA32F(Size = int2(8, 4));
buffer Frames : R32F(Size = int2(1, 1), History = true);

pass Fill : fullscreen
{
    write Result = Ramp;
    hlsl
    {
        float2 Texel = floor(Pixel);
        Result = float4(Texel.x / 8, Texel.y * 10, 0.1, 1);
        if (all(Texel == float2(1, 3))) Result.r = asfloat(0x7fc00000 + (uint)Texel.x);
        if (all(Texel == float2(6, 3))) Result.g = asfloat(0x7f800000 - 6 + (uint)Texel.x);
    }
}

pass Count : fullscreen
{
    Enabled = Counting;
    read Before = Frames.Previous;
    write Result = Frames;
    hlsl { Result = Before[uint2(0, 0)] + 1; }
}

pass Paint : fullscreen
{
    write Result = SceneColor;
    param Color = Tint;
    param Gain = Level;
    hlsl
    {
        float Covered = CalcSceneCustomStencil((uint2)Pixel) == 3;
        Result.rgb = Color * Gain * Covered * DP_Weight;
    }
}
`;

/** Fractions of the viewport, from its top left corner. */
export type Point = readonly [number, number];
export type Color = [number, number, number];

export const CRATE: Point = [0.5, 0.5];
export const MOVER: Point = [0.5 - 200 / 900, 0.5];
export const SKY: Point = [0.85, 0.6];

export function pixelOf(image: PNG, [u, v]: Point): Color {
  const start = (Math.floor(v * image.height) * image.width + Math.floor(u * image.width)) * 4;
  return [...image.data.subarray(start, start + 3)] as Color;
}

export class Studio {
  readonly readout: Locator;
  readonly notes: Locator;
  readonly panel: Locator;

  constructor(private readonly playground: Playground) {
    this.readout = playground.page.getByRole("group", { name: "Texel" });
    this.notes = playground.page.getByRole("status", { name: "Notes on the frame" });
    this.panel = playground.page.getByRole("tabpanel");
  }

  /** `view` has the keys of a link that say what the viewport shows. */
  async open(files: Files = {}, view: object = {}): Promise<void> {
    const all = { "CP_Test.dsp": PIPELINE, "scene.toml": SCENE, ...files };
    await this.playground.open({ files: all, open: "CP_Test.dsp", ...view });
    await this.playground.drawn();
  }

  /** Does something, and waits for the picture to follow. */
  async after(action: Promise<unknown>): Promise<void> {
    await action;
    await this.playground.drawn();
  }

  press(button: string | RegExp): Promise<void> {
    return this.after(this.playground.button(button).click());
  }

  tab(name: string): Promise<void> {
    return this.after(this.playground.page.getByRole("tab", { name }).click());
  }

  select(name: string, label: string): Promise<void> {
    return this.after(this.playground.page.getByRole("combobox", { name, exact: true }).selectOption({ label }));
  }

  number(name: string): Locator {
    return this.playground.page.getByRole("spinbutton", { name, exact: true });
  }

  async enter(name: string, value: number): Promise<void> {
    await this.number(name).fill(String(value));
    await this.after(this.number(name).press("Enter"));
  }

  async size(): Promise<{ width: number; height: number }> {
    return this.playground.canvas.evaluate((canvas) => ({ width: canvas.clientWidth, height: canvas.clientHeight }));
  }

  /** Where a point of the viewport is on the page. */
  async locate([u, v]: Point): Promise<[number, number]> {
    const box = (await this.playground.canvas.boundingBox())!;
    return [box.x + u * box.width, box.y + v * box.height];
  }

  /** The middle of a texel of Ramp, which is centred in the viewport at its own shape. */
  async rampTexel(x: number, y: number): Promise<Point> {
    const { width, height } = await this.size();
    const side = Math.min(width / 8, height / 4);
    return [0.5 + ((x - 3.5) * side) / width, 0.5 + ((y - 1.5) * side) / height];
  }

  async hover(point: Point): Promise<Locator> {
    await this.after(this.playground.page.mouse.move(...(await this.locate(point))));
    return this.readout;
  }

  async click(point: Point): Promise<void> {
    await this.after(this.playground.page.mouse.click(...(await this.locate(point))));
  }

  async drag(from: Point, to: Point, button: "left" | "middle" | "right" = "left"): Promise<void> {
    const { mouse } = this.playground.page;
    await mouse.move(...(await this.locate(from)));
    await mouse.down({ button });
    await mouse.move(...(await this.locate(to)));
    await this.after(mouse.up({ button }));
  }

  /** The canvas as it is on screen, without what floats over it. */
  async picture(): Promise<PNG> {
    const style = ".stage > :not(canvas), .notices { visibility: hidden }";
    return PNG.sync.read(await this.playground.canvas.screenshot({ style }));
  }

  async color(point: Point): Promise<Color> {
    return pixelOf(await this.picture(), point);
  }

  /** The value of Frames: how many frames its history reaches back. */
  async framesCounted(): Promise<number> {
    await this.select("View", "Frames");
    const text = await (await this.hover(CRATE)).locator('[data-channel="r"]').innerText();
    await this.select("View", "Final");
    return Number(text.slice(1));
  }
}

export const test = base.extend<{ studio: Studio }>({
  studio: ({ playground }, use) => use(new Studio(playground)),
});
