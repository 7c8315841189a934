import type { Page } from "@playwright/test";
import { expect, test } from "./playground";
import { TINT, tint } from "./projects";

test.use({ webgpu: false });

const selection = (page: Page) => page.evaluate(() => getSelection()!.toString());
const completions = (page: Page) => page.locator(".cm-tooltip-autocomplete .cm-completionLabel");

/** Rests the mouse on the selection. */
async function hoverSelection(page: Page): Promise<void> {
  const box = await page.evaluate(() => getSelection()!.getRangeAt(0).getBoundingClientRect().toJSON() as DOMRect);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 2 });
}

test("words are coloured as the compiler names them", async ({ playground }) => {
  await playground.open(tint());
  await expect(playground.editor.locator(".code-keyword")).toContainText(["#pragma", "uniform", "buffer", "pass", "hlsl"]);
  await expect(playground.editor.locator(".code-type")).toContainText(["@slider", "float", "float4"]);
  await expect(playground.editor.locator(".code-constant")).toContainText(["BeforePostProcess", "1.0", "RGBA16F"]);
});

test("a typo is underlined, listed, explained and fixed by its quick fix", async ({ page, playground }) => {
  await playground.open(tint());
  await expect(playground.problems).toHaveCount(0);
  await playground.replace("RGBA16F", "RGBA16G");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("RGBA16G");
  await expect(playground.problems).toHaveCount(1);
  await expect(playground.problems).toContainText("CP_Tint.dsp:6:15");
  await expect(playground.problems.getByRole("link")).toHaveAttribute("href", "docs/codes.html#dsh7305");

  await playground.editor.press("Control+Home");
  await playground.problems.locator(".message").click();
  expect(await selection(page)).toBe("RGBA16G");
  await hoverSelection(page);
  await expect(page.locator(".cm-diagnostic").getByRole("link", { name: "DSH7305" })).toBeVisible();

  await playground.editor.press("Control+.");
  await expect(playground.problems).toHaveCount(0);
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
});

test("positions are right after Chinese text, emoji and CRLF, and the line endings are kept", async ({ page, playground }) => {
  const text = (name: string) => TINT.replace("Result = Texel", `/* 颜色 😀 */ Result = ${name}`).replaceAll("\n", "\r\n");
  await playground.open(tint(text("Texle")));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("Texle");
  await expect(playground.problems).toContainText("CP_Tint.dsp:22:30");
  await playground.problems.getByRole("button", { name: "Change to Texel" }).click();
  await expect(playground.problems).toHaveCount(0);
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(text("Texel"));
});

test("an input method composes across compiles", async ({ context, page, playground }) => {
  await playground.open(tint());
  await playground.append("// ");
  const session = await context.newCDPSession(page);
  for (const text of ["n", "ni", "nihao"]) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// ${text}`);
    await playground.compiled();
  }
  await session.send("Input.insertText", { text: "你好" });
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// 你好`);
});

test("completion knows where it is", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.select("RGBA16F");
  await page.keyboard.type("RG1");
  await expect(completions(page).first()).toHaveText("RG16F");
  await completions(page).first().click();
  expect((await playground.saved())["CP_Tint.dsp"]).toContain("buffer Copy : RG16F;");

  await playground.placeCursorAfter("Texel * Amount");
  await page.keyboard.type(" * View.");
  await expect(completions(page).filter({ hasText: /^BufferSizeAndInvSize$/ })).toHaveCount(1);
  await expect(completions(page).filter({ hasText: "RG16F" })).toHaveCount(0);
});

test("hover gives the type and the author's description, as text", async ({ page, playground }) => {
  await playground.open(tint(TINT.replace("How much brighter.", "<img src=x> 更亮")));
  await playground.select("Gain;");
  await hoverSelection(page);
  const tooltip = page.locator(".cm-tooltip-hover");
  await expect(tooltip.locator("pre")).toContainText("float Gain");
  await expect(tooltip).toContainText("<img src=x> 更亮");
});

test("signature help follows the argument", async ({ page, playground }) => {
  await playground.open(tint(TINT + "hlsl { float Mix(float First, float Second) { return First + Second; } }\n"));
  await playground.placeCursorAfter("Texel * Amount");
  const active = page.locator(".signature strong");
  await page.keyboard.type(" * Mix(");
  await expect(active).toHaveText("float First");
  await page.keyboard.type("1,");
  await expect(active).toHaveText("float Second");
  await page.keyboard.type("2)");
  await expect(active).toHaveCount(0);
});

test("go to definition crosses files", async ({ page, playground }) => {
  const text = TINT.replace("Texel * Amount", "Twice(Texel)") + 'hlsl\n{\n#include "Lib.ush"\n}\n';
  await playground.open(tint(text, { "Lib.ush": "// 两倍 😀\nfloat4 Twice(float4 X) { return 2 * X; }\n" }));
  await playground.select("Twi");
  await page.keyboard.press("F12");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of Lib.ush");
  expect(await selection(page)).toBe("Twice");
});

test("references and symbols are listed, narrowed and opened from the keyboard", async ({ page, playground }) => {
  const text = TINT.replace("Texel * Amount", "Twice(Texel)") + 'hlsl\n{\n#include "Lib.ush"\n}\n';
  const library = "/* 两倍 😀 */ float4 Twice(float4 X) { return 2 * X; }\nfloat4 Four(float4 X) { return 2 * Twice(X); }\n";
  await playground.open(tint(text, { "Lib.ush": library }));
  const rows = page.locator(".places").getByRole("option");
  await playground.select("Twi");
  await page.keyboard.press("Shift+F12");
  await expect(rows).toHaveText([/Twice\(Texel\).*CP_Tint.dsp:\d+$/, /Lib.ush:1$/, /Lib.ush:2$/]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of Lib.ush");
  await expect.poll(() => selection(page)).toBe("Twice");

  await page.keyboard.press("Control+Shift+O");
  await expect(rows).toHaveText([/^Twice/, /^Four/]);
  await page.keyboard.type("fo");
  await expect(rows).toHaveText([/^Four/]);
  await page.keyboard.press("Enter");
  await expect.poll(() => selection(page)).toBe("Four");

  await playground.choose("Commands", "Go to symbol");
  await expect(page.getByRole("combobox", { name: "Go to symbol" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(rows).toHaveCount(0);
  await expect(playground.editor).toBeFocused();
});

test("rename changes every use, as one undo step", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.select("Amo");
  await page.keyboard.press("F2");
  await page.getByLabel("Rename to").fill("Strength");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(TINT.replaceAll("Amount", "Strength"));
  await page.keyboard.press("Control+z");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
});

test("format lays the file out, and says why when it cannot", async ({ playground }) => {
  await playground.open(tint("buffer   A:R8 ;\n"));
  await playground.choose("Commands", "Format");
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe("buffer A : R8;\n");
  await playground.append("pass {");
  await playground.editor.press("Shift+Alt+f");
  await expect(playground.notices).toContainText("Not formatted");
});

test("in the editor, undo takes the typing of the open file first", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// one");
  const tabs = page.getByRole("navigation", { name: "Open tabs" });
  await tabs.getByTitle("scene.toml", { exact: true }).click();
  await playground.append("# two");
  await tabs.getByTitle("CP_Tint.dsp", { exact: true }).click();
  await playground.editor.press("Control+z");
  expect(await playground.saved()).toEqual({ "CP_Tint.dsp": TINT, "scene.toml": "[view]\neffects = []\n# two" });
});

test("an edit sends only its own file, and is measured", async ({ page, playground }) => {
  await playground.open(tint(TINT, { "Large.ush": "// filler\n".repeat(2000) }));
  const measures = () => page.evaluate(() => performance.getEntriesByName("compile", "measure").length);
  const before = await measures();
  const sizes = await page.evaluateHandle(() => {
    const sizes: number[] = [];
    const post = Reflect.get(Worker.prototype, "postMessage") as (message: Uint8Array) => void;
    Worker.prototype.postMessage = function (message: Uint8Array) {
      sizes.push(message.length);
      post.call(this, message);
    };
    return sizes;
  });
  await playground.append(" ");
  await expect.poll(measures).toBe(before + 1);
  expect(Math.max(...(await sizes.jsonValue()))).toBeLessThan(TINT.length + 50);
});

test("Enter makes a new line, unless it ends a half-typed word or the item was asked for", async ({ page, playground }) => {
  await playground.open(tint(`${TINT}hlsl\n{\n#include "Lib.ush"\n}\n`, { "Lib.ush": "" }));
  const typeThenEnter = async (text: string) => {
    await page.keyboard.type(text);
    await playground.compiled();
    // CodeMirror opens its list after a delay, and takes no key for it in the first moments.
    await page.waitForTimeout(400);
    await page.keyboard.press("Enter");
  };
  await playground.openFile("Lib.ush");
  await playground.editor.focus();
  const lines = ["#pragma once", "#if 1", "struct Ray", "{ float T; };", "#endif", "float F(float Level) { if (Level > 0) return 1; else"];
  for (const line of lines) await typeThenEnter(line);
  await typeThenEnter("return satur");
  const written = (await playground.saved())["Lib.ush"]!.split("\n").map((line) => line.trim());
  expect(written).toEqual([...lines, "return saturate}"]);

  await playground.openFile("CP_Tint.dsp");
  await playground.editor.press("Control+End");
  await typeThenEnter("hlsl");
  expect((await playground.saved())["CP_Tint.dsp"]).toMatch(/}\nhlsl\n$/);
});

test("a derived name is renamed through its binding, and a name that would break the pass is refused", async ({ page, playground }) => {
  const text = TINT.replace("Texel * Amount", "Texel.rgba * Amount * SourceSize.x");
  const rename = async (word: string, name: string) => {
    await playground.select(word);
    await page.keyboard.press("F2");
    await page.getByLabel("Rename to").fill(name);
    await page.keyboard.press("Enter");
  };
  await playground.open(tint(text));
  await rename("SourceSi", "CoverSize");
  await rename("Amo", "rgba");
  await expect(playground.notices).toContainText("Not renamed");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(text.replaceAll("Source", "Cover"));
});

test("the Rename bar outlasts an edit of its file, and a look at another", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.select("Amo");
  await page.keyboard.press("F2");
  await playground.editor.press("Control+Home");
  await page.keyboard.insertText("// above\n");
  await playground.openFile("scene.toml");
  await playground.openFile("CP_Tint.dsp");
  await page.getByLabel("Rename to").fill("Strength");
  await page.keyboard.press("Enter");
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`// above\n${TINT.replaceAll("Amount", "Strength")}`);
});

test("a missing semicolon is underlined on its own line, and its fix writes it", async ({ playground }) => {
  await playground.open(tint(TINT.replace("Gain = 1.0;", "Gain = 1.0")));
  await expect(playground.problems).toHaveText([/CP_Tint.dsp:4:/]);
  await playground.problems.locator(".fix").click();
  await expect(playground.editor).toBeFocused();
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
});

test("a quick fix leaves clean code, and pasted GLSL compiles after Fix all, which is one undo step", async ({ page, playground }) => {
  await playground.open(tint(TINT.replace("Texel * Amount", "float4(vec3(0.5), 1)")));
  await playground.problems.locator(".fix").click();
  await expect(playground.problems).toHaveCount(0);
  const before = await playground.saved();

  await playground.placeCursorAfter("UV);");
  await page.keyboard.insertText("\nvec3 c = mix(vec3(0.2), Texel.rgb, fract(mod(atan(UV.y, UV.x), 2.0)));\nTexel = vec4(c, 1.0);");
  await playground.button("Fix all").click();
  await expect(playground.problems).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(playground.editor).toContainText("vec3 c = mix(vec3(0.2)");
  await page.keyboard.press("Control+z");
  expect(await playground.saved()).toEqual(before);
});

test("after going to a problem, Escape and then Tab leave the editor", async ({ page, playground }) => {
  await playground.open(tint(TINT.replace("RGBA16F", "RGBA16G")));
  for (const go of [() => playground.problems.locator(".message").click(), () => playground.editor.press("F8")]) {
    await go();
    await expect(playground.editor).toBeFocused();
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    await expect(playground.editor).not.toBeFocused();
    expect(await playground.saved()).toEqual({});
  }
});
