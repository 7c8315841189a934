// What the panels write, above all beside an error. None of it needs a picture.

import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./playground";
import { TINT, tint } from "./projects";

test.use({ webgpu: false });

const number = (page: Page, name: string) => page.getByRole("spinbutton", { name, exact: true });

async function drag(page: Page, field: Locator, pixels: number): Promise<void> {
  await field.scrollIntoViewIfNeeded();
  const { x, y } = (await field.boundingBox())!;
  await page.mouse.move(x + 10, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + 10 + pixels, y + 10, { steps: 5 });
  await page.mouse.up();
}

for (const [kind, after, typed] of [
  ["HLSL", "float Nearest = 16;", "\n        float A = Oops;\n        float B = 2;"],
  ["syntax", "buffer Mask : R8;", "\nbuffer Half : ;\n// a note"],
] as const) {
  test(`Adopt and a key change one value beside an error of ${kind}, and keep all that was typed`, async ({ page, playground }) => {
    const text = async () => (await playground.saved())["CP_Outline.dsp"]!;
    await playground.open();
    await playground.placeCursorAfter(after);
    await page.keyboard.insertText(typed);
    await expect(playground.problems).not.toHaveCount(0);
    const broken = await text();
    await playground.enter("Width", 6);
    await playground.button("Adopt Into Source").click();
    await expect(playground.button("Adopt Into Source")).toBeDisabled();
    await expect(page.locator(".panel :focus")).toHaveCount(1);
    await expect(number(page, "Width")).toHaveValue("6");

    const box = (await playground.section("buffer RowDistance")).getByLabel("Export", { exact: true });
    await box.check();
    expect(await text()).toBe(broken.replace("Width = 4.0", "Width = 6.0").replace("RowDistance : R8;", "RowDistance : R8(Export = true);"));
    await playground.compiled();
    await expect(box).toBeChecked();

    await playground.enter("Width", 7);
    await (kind === "HLSL" ? playground.replace("Oops", "1") : playground.replace("Half : ;", "Half : R8;"));
    await expect(playground.problems.and(page.locator(".error"))).toHaveCount(0);
    await expect(number(page, "Width")).toHaveValue("7");
  });
}

test("an Injection that would break the file is only offered, and a valid one repairs a broken file", async ({ playground }) => {
  await playground.open(tint());
  const injection = (await playground.section("pass Tint")).getByLabel("Injection", { exact: true });
  await injection.focus();
  await injection.selectOption("BeginView");
  await expect(playground.notices).toContainText("CP_Tint.dsp was not changed");
  await expect(injection).toHaveValue("BeforePostProcess");
  await expect(injection).toBeFocused();
  expect(await playground.saved()).toEqual({});

  await playground.button("Change it anyway").click();
  await expect(playground.problems).not.toHaveCount(0);
  await expect(injection).toHaveValue("BeginView");
  await playground.reload();
  await playground.section("pass Tint");
  await injection.selectOption("BeforePostProcess");
  await expect(playground.problems).toHaveCount(0);
});

test("numbers are shown whole, and vectors that are no colours have no picker and can be dragged", async ({ page, playground }) => {
  const uniforms = `uniform float Density = 0.00068;
uniform float4 Weights = float4(0.00012345, 12345.678, 0.00012345, 0.00012345);
uniform float3 LightPosition = float3(100, 0, 300);
uniform float3 SunDirection = float3(0.0, 0.6, 0.8);
uniform float3 Glaze = float3(0.9, 0.5, 0.1);
`;
  await playground.open(tint(TINT + uniforms));
  await expect(number(page, "Density")).toHaveValue("0.00068");
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 720 });
    const clipped = await page.locator(".panel input.number:visible").evaluateAll((all) => all.filter((it) => it.scrollWidth > it.clientWidth).length);
    expect(clipped).toBe(0);
  }
  await page.setViewportSize({ width: 1280, height: 720 });
  await expect(page.locator('.panel input[type="color"]')).toHaveAttribute("aria-label", "Glaze");
  await drag(page, number(page, "LightPosition X"), 40);
  await drag(page, number(page, "SunDirection Y"), -10);
  expect((await playground.record()).tunings["CP_Tint.dsp"]).toEqual({ values: { LightPosition: [140, 0, 300], SunDirection: [0, 0.5, 0.8] } });
  await number(page, "LightPosition Z").click();
  await page.keyboard.type("5\n");
  await expect(number(page, "LightPosition Z")).toHaveValue("5");
});

test("the Scene panel keeps every comment, writes material parameters, and works beside an error", async ({ page, playground }) => {
  const scene = `[[object]]
name = "Crate"
mesh = "cube"
material = "M_Paint"
position = [
  0, # forward
  0, # right
  50, # up
]
colour = 1

[[activation]]
pipeline = "CP_Tint"
[activation.overrides] # tuned by eye
# a little darker
Gain = 0.5 # or less
`;
  const material = "uniform float Shine = 0.5;\nexport void M_Paint(inout material Surface) { Surface.Roughness = Shine; }\n";
  await playground.open(tint(TINT, { "scene.toml": scene, "M_Paint.dss": material }));
  await page.getByRole("tab", { name: "Scene" }).click();
  await page.getByRole("combobox", { name: "Object" }).selectOption("Crate");
  await playground.section("Placement");
  await drag(page, number(page, "Position Y"), 30);
  await playground.enter("Override Gain", 0.75);
  const changed = scene.replace("0, # right", "30, # right").replace("0.5 #", "0.75 #");
  expect((await playground.saved())["scene.toml"]).toBe(changed);
  await playground.section("Material parameters");
  await playground.enter("Shine", 0.25);
  expect((await playground.saved())["scene.toml"]).toBe(changed.replace("colour = 1\n", "colour = 1\nparameters = { Shine = 0.25 }\n"));

  for (let step = 0; step < 3; step++) await playground.undo.click();
  expect((await playground.saved())["scene.toml"]).toBe(scene);
});

test("undoing the first change of the scene removes the file that it made", async ({ page, playground }) => {
  await playground.open({ files: { "CP_Tint.dsp": TINT } });
  await page.getByRole("tab", { name: "Scene" }).click();
  await page.getByRole("checkbox", { name: "Path traced" }).check();
  expect((await playground.saved())["scene.toml"]).toContain("path_traced = true");
  await page.keyboard.press("Control+z");
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT });
  await expect(page.getByRole("checkbox", { name: "Path traced" })).not.toBeChecked();
});

test("Scene.toml is the scene, and the panel writes to it", async ({ page, playground }) => {
  await playground.open({ files: { "CP_Tint.dsp": TINT, "Scene.toml": "[view]\npath_traced = true\n" } });
  await page.getByRole("tab", { name: "Scene" }).click();
  await page.getByRole("checkbox", { name: "Path traced" }).uncheck();
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "Scene.toml": "[view]\npath_traced = false\n" });
});

test("Adopt says so if a tuned uniform's own declaration is broken", async ({ playground }) => {
  await playground.open(tint());
  await playground.enter("Gain", 0.5);
  await playground.replace("Gain = 1.0;", "Gain = ;");
  await playground.button("Adopt Into Source").click();
  await expect(playground.notices).toContainText("the declaration of Gain has an error");
  expect((await playground.record()).tunings).toEqual({ "CP_Tint.dsp": { values: { Gain: 0.5 } } });
});
