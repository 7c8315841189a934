import AxeBuilder from "@axe-core/playwright";
import { PNG } from "pngjs";
import { CRATE, MOVER, PIPELINE, SCENE, SKY, expect, test } from "./studio";

test("uniforms move with no compile and keep history, and Adopt is one undo step", async ({ page, playground, studio }) => {
  const compiles = () => page.evaluate(() => performance.getEntriesByName("compile").length);
  await studio.open();
  await expect(page.getByRole("group", { name: "Look" }).locator(".field-label")).toHaveText(["Tint", "Level"]);
  await studio.press("Step one frame");
  const before = await compiles();
  await studio.after(page.getByRole("slider", { name: "Level" }).fill("0.4"));
  await studio.after(page.getByLabel("Tint", { exact: true }).fill("#00ff00"));
  expect(await studio.color(CRATE)).toEqual([0, 102, 0]);
  await studio.enter("Weight", 0.5);
  expect(await studio.color(CRATE)).toEqual([0, 51, 0]);
  await studio.press("Revert Weight");
  expect(await studio.framesCounted()).toBe(2);
  expect(await compiles()).toBe(before);

  await studio.press("Adopt Into Source");
  const adopted = PIPELINE.replace("Level = 0.8", "Level = 0.4").replace("(1.0, 0.0, 0.0)", "(0.0, 1.0, 0.0)");
  await expect.poll(playground.saved.bind(playground)).toMatchObject({ "CP_Test.dsp": adopted });
  await expect(playground.button("Adopt Into Source")).toBeDisabled();
  await studio.after(playground.editor.press("Control+z"));
  await expect.poll(playground.saved.bind(playground)).toMatchObject({ "CP_Test.dsp": PIPELINE });
  expect(await studio.color(CRATE)).toEqual([0, 102, 0]);
  await studio.press("Revert all");
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
});

test("a post-process material's own uniform is set in its pass", async ({ page, playground, studio }) => {
  const pipeline = 'uniform float Green = 0.0;\n\npass Paint : fullscreen\n{\n    Injection = PostProcess.AfterTonemap;\n    Material = "PP_Flat";\n    write SceneColor;\n    param Bound = Green;\n}\n';
  const material = `#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterTonemapping)
uniform float Red = 0.8;
uniform float Bound = 1.0;
uniform bool On = true;
uniform int Fifths = 0;
export void PP_Flat(inout material Result) { Result.EmissiveColor = float3(On ? Red : 0.0, Bound, 0.2 * Fifths); }
`;
  await studio.open({ "CP_Test.dsp": pipeline, "PP_Flat.dss": material });
  await expect(page.getByRole("group", { name: "Material of Paint" }).locator(".field-label")).toHaveText(["Red", "On", "Fifths"]);
  for (const [value, level] of [[0.4, 102], [0.2, 51]] as const) {
    await studio.enter("Red", value);
    await expect.poll(() => studio.color(CRATE)).toEqual([level, 0, 0]);
  }
  await expect.poll(playground.saved.bind(playground)).toMatchObject({ "CP_Test.dsp": pipeline.replace("\n}", "\n    param Red = 0.2;\n}") });
  await studio.press("Revert Red");
  await expect.poll(playground.saved.bind(playground)).toMatchObject({ "CP_Test.dsp": pipeline, "PP_Flat.dss": material });

  await studio.after(page.getByRole("checkbox", { name: "On", exact: true }).uncheck());
  await studio.enter("Fifths", 2.3);
  await studio.enter("Green", 0.2);
  await expect(playground.editor).toContainText(/param On = false;\s*param Fifths = 2;/);
  expect(await studio.color(CRATE)).toEqual([0, 51, 102]);
  await studio.press("Revert all");
  expect([await studio.color(CRATE), (await playground.saved())["CP_Test.dsp"]]).toEqual([[204, 0, 0], pipeline]);
  await studio.after(playground.undo.click());
  expect(await studio.color(CRATE)).toEqual([0, 51, 102]);
});

test("a texture uniform offers the project's images", async ({ studio }) => {
  const green = new PNG({ width: 1, height: 1 });
  green.data.set([0, 255, 0, 255]);
  const files = {
    "CP_Test.dsp": `uniform Texture2D Picture;
pass Show : fullscreen { Injection = PostProcess.AfterTonemap; Material = "PP_Show"; write SceneColor; param Image = Picture; }`,
    "PP_Show.dss": `#pragma material(Domain = PostProcess, BlendableLocation = SceneColorAfterTonemapping)
uniform Texture2D Image;
export void PP_Show(inout material Result) { Result.EmissiveColor = Image.Sample(UE.TexCoord()).rgb; }`,
  };
  await studio.open(files, { assets: { "Green.png": PNG.sync.write(green).toString("base64") } });
  expect(await studio.color(CRATE)).toEqual([255, 255, 255]);
  await studio.select("Picture", "/Game/Green");
  expect(await studio.color(CRATE)).toEqual([0, 255, 0]);
});

test("a key of a buffer or a pass is written into the source", async ({ page, playground, studio }) => {
  await studio.open();
  const [ramp, paint] = [page.getByRole("group", { name: "buffer Ramp" }), page.getByRole("group", { name: "pass Paint" })];
  await ramp.locator("summary").click();
  await ramp.getByLabel("Format", { exact: true }).selectOption("R8");
  await studio.enter("Size X", 16);
  await expect(studio.number("Size X")).toBeFocused();
  await expect(playground.editor).toContainText("buffer Ramp : R8(Size = int2(16, 4));");

  await paint.locator("summary").click();
  await studio.after(paint.getByLabel("Enabled", { exact: true }).selectOption("Counting"));
  await studio.after(page.getByRole("checkbox", { name: "Counting" }).uncheck());
  expect((await studio.color(SKY))[2]).toBeGreaterThan(20);
});

test("a pass's filter, material, shader, entry and buffers are chosen in Details", async ({ page, playground, studio }) => {
  const mark = (value: number) => `#pragma material(ShadingModel = Unlit)
export void M_Mark${value}(inout material m) { UE.DreamPassOutput(Output0 = float4(0.${value}, 0.0, 0.0, 1.0)); }`;
  const show = (entry: string, swizzle: string) =>
    `float4 ${entry}(float4 P : SV_Position) : SV_Target { return float4(Shown[P.xy].${swizzle}, 1); }\n`;
  await studio.open({
    "CP_Test.dsp": `#pragma pipeline(Injection = PostProcess.AfterTonemap)
buffer Mask : RGBA16F;
buffer Flat : RGBA16F(Clear = float4(1, 0, 0, 0));
pass Mark : mesh { Injection = AfterOpaque; Filter = Layer(Highlight); Material = "M_Mark4"; Usage = StaticMesh; write Output0 = Mask; }
pass Show : fullscreen { Shader = "Red.usf"; Entry = Show; read Shown = Mask; write Result = SceneColor; }
`,
    "M_Mark4.dss": mark(4),
    "M_Mark8.dss": mark(8),
    "Red.usf": show("Show", "rgb"),
    "More/Others.usf": show("Show", "grb") + show("Blue", "gbr"),
  });
  const type = async (name: string, text: string) => {
    await page.getByRole("textbox", { name, exact: true }).fill(text);
    await studio.after(page.keyboard.press("Enter"));
  };
  for (const pass of ["pass Mark", "pass Show"]) await page.getByRole("group", { name: pass }).locator("summary").click();
  expect(await studio.color(CRATE)).toEqual([102, 0, 0]);

  await studio.select("Material", "M_Mark8");
  expect(await studio.color(CRATE)).toEqual([204, 0, 0]);
  await studio.select("Shader", "More/Others.usf");
  expect(await studio.color(CRATE)).toEqual([0, 204, 0]);
  await type("Entry", "Blue");
  expect(await studio.color(CRATE)).toEqual([0, 0, 204]);

  await type("Filter", "Stencil(300)");
  await expect(page.getByText(/CP_Test.dsp was not changed: .*255/)).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Filter" })).toHaveValue("Layer(Highlight)");
  await type("Filter", "List(Nobody) & Layer(Highlight)");
  expect(await studio.color(CRATE)).toEqual([0, 0, 0]);

  await studio.select("read Shown", "Flat");
  expect(await studio.color(SKY)).toEqual([0, 0, 255]);
  await expect(playground.editor).toContainText('Filter = List(Nobody) & Layer(Highlight); Material = "M_Mark8";');
  await expect(playground.editor).toContainText('Shader = "More/Others.usf"; Entry = Blue; read Shown = Flat;');
  await playground.editor.press("Control+z");
  await expect(playground.editor).toContainText("Entry = Blue; read Shown = Mask;");
});

test("the frame graph shows what ran, why a pass did not, and leads to source and output", async ({ page, playground, studio }) => {
  const row = (name: string) => page.getByRole("row").filter({ has: playground.button(name) });
  await studio.open({}, { values: { Counting: false } });
  await studio.tab("Frame");
  await expect(page.getByRole("rowheader")).toContainText(["Depth prepass", "Tonemapper", "PostProcess.AfterTonemap", "Fill", "Count", "Paint"]);
  await expect(row("Count")).toContainText("Skipped: Enabled = Counting is false");
  await expect(row("Paint").locator(".time")).toHaveText(/^\d+\.\d\d$/);
  await expect(playground.button("CustomStencil after Paint: read")).toBeVisible();

  await studio.after(page.getByRole("checkbox", { name: "Run Paint" }).uncheck());
  await expect(row("Paint")).toContainText("switched off");
  expect((await studio.color(SKY))[2]).toBeGreaterThan(20);

  await studio.press("Fill");
  await expect(page.locator(".cm-activeLine")).toHaveText("pass Fill : fullscreen");
  await expect(await studio.hover(await studio.rampTexel(4, 2))).toContainText("r 0.5 g 20");
  await studio.press("SceneDepth after Depth prepass: written");
  await expect(await studio.hover(CRATE)).toContainText("450.00 cm");

  await studio.tab("WGSL");
  await studio.select("Shader", "CP_Test.Paint");
  await expect(page.getByRole("region", { name: "Generated WGSL" })).toContainText(/let Covered[^]*@fragment/);
});

test("a click selects an object, and its settings go into scene.toml", async ({ page, playground, studio }) => {
  const scene = () => expect.poll(async () => (await playground.saved())["scene.toml"]);
  await studio.open();
  await studio.click(MOVER);
  await expect(page.getByRole("combobox", { name: "Object" })).toHaveValue("Mover");
  await studio.after(page.getByRole("checkbox", { name: "Custom depth" }).check());
  await studio.enter("Stencil", 3);
  expect(await studio.color(MOVER)).toEqual([204, 0, 0]);

  await page.getByRole("checkbox", { name: "Highlight" }).check();
  await page.getByLabel("Add to Lists").fill("Foes");
  await page.keyboard.press("Enter");
  await studio.after(page.getByRole("checkbox", { name: "Nanite" }).check());
  await scene().toBe(`${SCENE}stencil = 3\nlayers = ["Highlight"]\nlists = ["Foes"]\nnanite = true\n`);

  await studio.press("Activate CP_Test");
  await studio.enter("Override Level", 0.4);
  expect(await studio.color(CRATE)).toEqual([102, 0, 0]);
  await studio.select("Kind", "Thumbnail");
  await expect(studio.notes).toContainText("CP_Test is not running: its Views do not include Thumbnail");
  await scene().toMatch(/kind = "Thumbnail"[^]*\[\[activation\]\]/);
});

test("the Scene panel sets the sun, adds a lamp, and chooses a base", async ({ page, playground, studio }) => {
  const scene = () => expect.poll(async () => (await playground.saved())["scene.toml"]);
  const red = () => expect.poll(async () => (await studio.color(CRATE))[0]);
  await studio.open({ "CP_Test.dsp": "", "scene.toml": SCENE.replace("shadows = false", "sky = 0") });
  await studio.tab("Scene");
  await page.getByText("Sun and sky").click();
  await studio.enter("Elevation", -15);
  await red().toBe(0);
  await studio.press("Add a point light");
  await scene().toContain('[[light]]\nname = "Lamp"\nposition = [0, 0, 150]\n');
  await expect(page.locator(".selection-mark")).toBeVisible();
  const intensity = page.getByRole("group", { name: "Light", exact: true }).getByRole("spinbutton", { name: "Intensity" });
  await expect(intensity).toBeInViewport();
  await intensity.fill("12");
  await studio.after(intensity.press("Enter"));
  await scene().toContain("color = [12, 12, 12]");
  await studio.select("Base scene", "night-1");
  await scene().toMatch(/^base = "night-1"\n/);
  await red().toBeGreaterThan(0);
  await expect(playground.problems).toHaveCount(0);
});

test("a filter that selects nothing gets a note with a one-click assignment", async ({ playground, studio }) => {
  await studio.open({
    "CP_Test.dsp": `buffer Mask : R8;
pass Draw : mesh { Filter = Layer(Foes) & Stencil(4, 4); Material = "M_Mask"; write Output0 = Mask; }`,
    "M_Mask.dss": `#pragma material(bUsedWithInstancedStaticMeshes = true, bUsedWithSkeletalMesh = true)
export void M_Mask(inout material Surface) { UE.DreamPassOutput(Output0 = 1.0); }`,
  });
  await expect(studio.notes).toContainText("selects no object");
  expect(await studio.color(CRATE)).toEqual([0, 0, 0]);
  await studio.press("Assign Crate");
  await expect(studio.notes).toBeEmpty();
  expect(await studio.color(CRATE)).toEqual([255, 255, 255]);
  await expect.poll(async () => (await playground.saved())["scene.toml"]).toContain("stencil = 7");
});

test("a pipeline that only exports opens on that buffer, and one click shows it on an object", async ({ page, studio }) => {
  await studio.open({
    "CP_Test.dsp": `buffer Glow : RGBA8(Size = int2(4, 4), Export = true);
pass Fill : clear { Injection = BeginView; Value = float4(0, 1, 0, 1); write Glow; }`,
  });
  const view = page.getByRole("combobox", { name: "View", exact: true });
  await expect(view).toHaveValue("Glow");
  expect(await studio.color([0.45, 0.55])).toEqual([0, 255, 0]);
  await expect(studio.notes).toContainText("no material in the scene reads it");
  await studio.press("Show it on Crate");
  await expect(studio.notes).toBeEmpty();
  const [red, green, blue] = await studio.color(CRATE);
  expect(green - Math.max(red, blue)).toBeGreaterThan(50);
  await expect(view).toHaveValue("Final");
});

test("every panel and tool passes an accessibility scan, dark and light", async ({ page, studio }) => {
  await studio.open({}, { inspect: { buffer: "SceneColor" }, wipe: true, values: { Level: 0.5 } });
  for (const tab of ["Details", "Frame", "Buffers", "Scene", "WGSL"]) {
    await studio.tab(tab);
    if (tab === "Scene") await studio.select("Object", "Crate");
    await studio.hover(CRATE);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await new AxeBuilder({ page }).include(".output").analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => `${tab}, ${colorScheme}: ${id} ${nodes[0]!.html}`)).toEqual([]);
    }
  }
});
