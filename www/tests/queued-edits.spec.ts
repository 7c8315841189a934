// A panel's change reaches the text through the compiler, and the user may go on before it has.

import type { Page } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { fragmentOf } from "./playground";
import { PIPELINE, SCENE, expect, test } from "./studio";

/** Keeps messages from the compiler until the returned function is called. */
async function stallCompiler(page: Page): Promise<() => Promise<void>> {
  const release = await page.evaluateHandle(() => {
    const post = Reflect.get(Worker.prototype, "postMessage") as (message: Uint8Array) => void;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (message: Uint8Array) {
      const copy = message.slice();
      held.push(() => post.call(this, copy));
    };
    return () => {
      Worker.prototype.postMessage = post;
      held.forEach((send) => send());
    };
  });
  return () => release.evaluate((run) => run());
}

test("an export waits for a change that is under way", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.tab("Scene");
  await studio.select("Object", "Mover");
  await page.getByRole("group", { name: "Placement" }).locator("summary").click();

  const release = await stallCompiler(page);
  await studio.number("Position X").fill("10");
  await page.keyboard.press("Enter");
  const { bytes } = await playground.download(() => playground.button("Export").click().then(release));
  expect(strFromU8(unzipSync(bytes)["DShader/scene.toml"]!)).toBe(SCENE.replace("[0, -200, 0]", "[10, -200, 0]"));
  await expect(page.getByText("The zip lacks")).toHaveCount(0);
});

test("quick changes to one field add up", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.tab("Scene");
  await studio.select("Object", "Mover");
  await page.getByRole("group", { name: "Placement" }).locator("summary").click();

  const release = await stallCompiler(page);
  for (const list of ["Foes", "Loot"]) {
    await page.getByLabel("Add to Lists").fill(list);
    await page.keyboard.press("Enter");
  }
  await studio.number("Position X").fill("10");
  await page.keyboard.press("Tab");
  await expect(studio.number("Position X")).toHaveValue("10");
  await studio.number("Position Z").fill("30");
  await page.keyboard.press("Enter");
  await studio.after(release());

  const expected = `${SCENE.replace("[0, -200, 0]", "[10, -200, 30]")}lists = ["Foes", "Loot"]\n`;
  await expect.poll(async () => (await playground.saved())["scene.toml"]).toBe(expected);
});

test("a ticked box stays ticked while an earlier change is written, and only for its object", async ({ page, playground, studio }) => {
  const nanite = page.getByRole("checkbox", { name: "Nanite" });
  await studio.open();
  await studio.tab("Scene");
  await studio.select("Object", "Mover");

  let release = await stallCompiler(page);
  await page.getByRole("checkbox", { name: "Highlight" }).check();
  await nanite.check();
  const written = await nanite.evaluateHandle((box) => {
    const written: boolean[] = [];
    const own = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "checked")!;
    const set = (on: boolean) => (written.push(on), own.set!.call(box, on));
    Object.defineProperty(box, "checked", { ...own, set });
    return written;
  });
  await studio.after(release());
  expect(await written.jsonValue()).not.toContain(false);

  release = await stallCompiler(page);
  await page.getByLabel("Add to Lists").fill("Foes");
  await page.keyboard.press("Enter");
  await page.getByRole("combobox", { name: "Object" }).selectOption("Crate");
  await page.getByLabel("Add to Lists").fill("Loot");
  await page.keyboard.press("Enter");
  await studio.after(release());
  const crate = SCENE.replace("stencil = 3\n", 'stencil = 3\nlists = ["Loot"]\n');
  const expected = `${crate}layers = ["Highlight"]\nnanite = true\nlists = ["Foes"]\n`;
  await expect.poll(async () => (await playground.saved())["scene.toml"]).toBe(expected);
});

test("a change goes to the pipeline that it was made for, though another is opened", async ({ page, playground, studio }) => {
  await studio.open({ "CP_Other.dsp": PIPELINE });
  const ramp = page.getByRole("group", { name: "buffer Ramp" });
  await ramp.locator("summary").click();

  const release = await stallCompiler(page);
  await studio.number("Size X").fill("16");
  await page.keyboard.press("Enter");
  await ramp.getByLabel("Format", { exact: true }).selectOption("R8");
  await playground.button("CP_Other.dsp").first().click();
  await studio.after(release());

  const changed = PIPELINE.replace("RGBA32F(Size = int2(8, 4))", "R8(Size = int2(16, 4))");
  await expect.poll(() => playground.saved()).toMatchObject({ "CP_Test.dsp": changed, "CP_Other.dsp": PIPELINE });
});

test("a change goes to the project that it was made for, and never to the one opened next", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.tab("Scene");

  const release = await stallCompiler(page);
  await page.getByRole("checkbox", { name: "Jitter" }).check();
  await page.getByRole("checkbox", { name: "Path traced" }).check();
  const files = { "CP_Next.dsp": PIPELINE, "scene.toml": SCENE };
  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf({ name: "Next", files, open: "scene.toml" }));
  await expect(page.getByLabel("Project name")).toHaveValue("Next");
  await studio.after(release());
  await expect(playground.editor).toHaveText(SCENE.replaceAll("\n", ""));
  await playground.choose("Projects", "CP_Test");
  await expect.poll(async () => (await playground.saved())["scene.toml"]).toContain("jitter = true\npath_traced = true");
});

test("what is typed while a change is on its way is kept, also in the same vector", async ({ page, playground, studio }) => {
  await studio.open();
  await studio.tab("Scene");
  await studio.select("Object", "Mover");
  await playground.section("Placement");
  await playground.button("Open scene.toml").click();

  const release = await stallCompiler(page);
  await playground.enter("Position X", 10);
  await expect(playground.status).toHaveText("Saving");
  expect(await playground.asksBeforeClosing()).toBe(true);
  await playground.replace("-200", "-150");
  await studio.after(release());
  expect((await playground.saved())["scene.toml"]).toBe(SCENE.replace("[0, -200, 0]", "[10, -150, 0]"));
});
