import { expect, fragmentOf, test } from "./playground";
import { TINT, tint } from "./projects";

test.use({ webgpu: false });

const INCLUDING = `${TINT.replace("Texel * Amount", "Twice(Texel) * Amount")}hlsl\n{\n#include "Lib/Math.ush"\n}\n`;
const MATH = "float4 Twice(float4 X) { return 2 * X; }\n";

test("every kind of change is one step, undone by Ctrl+Z from anywhere and redone by the button", async ({ page, playground }) => {
  await playground.open(tint(INCLUDING, { "Lib/Math.ush": MATH }));
  await playground.append("// start");
  const changes = [
    () => playground.enter("Gain", 0.5),
    () => playground.button("Adopt Into Source").click(),
    async () => (await playground.section("buffer Copy")).getByLabel("Export", { exact: true }).check(),
    async () => {
      await playground.select("Twi");
      await page.keyboard.press("F2");
      await page.getByLabel("Rename to").fill("Double");
      await page.keyboard.press("Enter");
    },
    () => playground.enter("Weight", 0.5),
    () => playground.renameFile("CP_Tint.dsp", "Fx/CP_Moved.dsp"),
    () => playground.drop({ "Math.ush": "// replaced", "New.ush": "// new" }),
    async () => (await playground.showTree()).getByTitle("Fx", { exact: true }).press("Delete"),
    () => page.getByLabel("Project name").fill("Mine").then(() => page.keyboard.press("Enter")),
  ];
  const records = [await playground.record()];
  for (const change of changes) {
    await change();
    await expect.poll(() => playground.record()).not.toEqual(records.at(-1));
    await playground.compiled();
    records.push(await playground.record());
  }
  const places = [page.getByLabel("Project name"), playground.button("Examples"), playground.editor, page.getByRole("tab", { name: "Details" })];
  for (const [index, record] of records.slice(0, -1).reverse().entries()) {
    await places[index % places.length]!.press("Control+z");
    await playground.compiled();
    expect(await playground.record()).toEqual(record);
    expect(await playground.notices.locator(".notice").count()).toBeLessThanOrEqual(1);
  }
  for (const record of records.slice(1)) {
    await playground.redo.click();
    await playground.compiled();
    expect(await playground.record()).toEqual(record);
  }
});

test("a run of keys or a drag is one step, and the button shows what it undid", async ({ page, playground }) => {
  await page.clock.setFixedTime(Date.now());
  await playground.open(tint());
  await playground.editor.press("Control+End");
  await page.keyboard.type("// one");
  const box = (await page.getByRole("slider", { name: "Gain" }).boundingBox())!;
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 1, box.y + box.height / 2, { steps: 5 });
  await page.mouse.up();
  expect((await playground.record()).tunings).toEqual({ "CP_Tint.dsp": { values: { Gain: 2 } } });

  await playground.undo.click();
  expect((await playground.record()).tunings).toEqual({});
  await playground.openFile("scene.toml");
  await playground.undo.click();
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of CP_Tint.dsp");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
  await expect(playground.undo).toBeDisabled();
});

test("Ctrl+Z in a field that is being typed in leaves the project alone", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// kept");
  await page.getByLabel("Project name").press("End");
  await page.keyboard.type("x");
  await page.keyboard.press("Control+z");
  await expect(page.getByLabel("Project name")).toHaveValue("CP_Tint");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// kept`);
});

test("editing a default replaces the tuned value, and undoing that brings the value back", async ({ page, playground }) => {
  const gain = page.getByRole("slider", { name: "Gain" });
  await playground.open(tint());
  await playground.enter("Gain", 0.25);
  await playground.replace("1.0", "1.5");
  await expect(gain).toHaveValue("1.5");
  await page.keyboard.press("Control+z");
  await playground.compiled();
  await expect(gain).toHaveValue("0.25");
});

test("renaming a file or a folder rewrites what refers to it, and values follow a pipeline and a uniform", async ({ page, playground }) => {
  const shader = '#include "Math.ush"\nfloat4 Main() : SV_Target { return Twice(0.5); }\n';
  const pipeline = `${INCLUDING}pass Fill : fullscreen { Shader = "Lib/Fill.usf"; Entry = Main; write Result = SceneColor; }\n`;
  const scene = '[[activation]]\npipeline = "CP_Tint" # mine\n';
  await playground.open(tint(pipeline, { "Lib/Math.ush": MATH, "Lib/Fill.usf": shader, "scene.toml": scene }));
  await playground.enter("Gain", 0.25);
  await playground.select("Gai");
  await page.keyboard.press("F2");
  await page.getByLabel("Rename to").fill("Boost");
  await page.keyboard.press("Enter");
  await playground.renameFile("Lib", "Common");
  await playground.renameFile("CP_Tint.dsp", "Fx/CP_Moved.dsp");
  expect(await playground.record()).toMatchObject({
    files: {
      "Fx/CP_Moved.dsp": pipeline.replaceAll("Lib/", "../Common/").replaceAll("Gain", "Boost"),
      "Common/Fill.usf": shader,
      "scene.toml": scene.replace("CP_Tint", "CP_Moved"),
    },
    tunings: { "Fx/CP_Moved.dsp": { values: { Boost: 0.25 } } },
  });
  await playground.compiled();
  await expect(playground.problems).toHaveCount(0);
});

test("the reset of an embed can be undone", async ({ page, playground }) => {
  const gain = page.getByRole("slider", { name: "Gain" });
  await page.goto(`./?embed${fragmentOf(tint())}`);
  await playground.append("// mine");
  await gain.fill("0.5");
  await playground.button("Reset the example").click();
  await expect(playground.editor).not.toContainText("// mine");
  await expect(gain).toHaveValue("1");
  await page.keyboard.press("Control+z");
  await expect(playground.editor).toContainText("// mine");
  await expect(gain).toHaveValue("0.5");
});
