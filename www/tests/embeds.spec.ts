import type { FrameLocator, Locator, Page } from "@playwright/test";
import { folder, type Host, host, SUB_PATH } from "./hosting";
import { test as base, expect, fragmentOf, linkIn } from "./playground";
import { png, TINT, tint } from "./projects";
import { listRecords } from "./storage";

/** `visit` opens an article that has our script tag, on another origin than the site's. */
const test = base.extend<{ site: Host; visit: (body: string) => Promise<void> }>({
  site: async ({ context }, use) => {
    const site = await host(folder());
    await use(site);
    await Promise.all(context.pages().map((page) => page.close()));
    await site.close();
  },
  visit: async ({ page, site }, use) => {
    let html = "";
    const blog = await host((request, response) => {
      if (request.url === "/still.png") response.end(png(4, 3));
      else response.setHeader("Content-Type", "text/html; charset=utf-8").end(html);
    });
    await use(async (body) => {
      html = `<!doctype html><script src="${site.origin}${SUB_PATH}embed.js"></script>${body}<p style="height: 3000px">The end`;
      await page.goto(blog.origin);
    });
    await blog.close();
  },
});

const embed = (page: Page, index = 0): FrameLocator => page.locator("passlab-example").nth(index).locator("iframe").contentFrame();
const linked = (attributes = "") => `<passlab-example ${attributes} src="elsewhere/${fragmentOf(tint())}"></passlab-example>`;

test.describe("without WebGPU", () => {
  test.use({ webgpu: false });

  test("inline source is live and editable, shows its poster, and goes on to the playground", async ({ context, page, site, visit }) => {
    await visit(`<passlab-example file="CP_Tint.dsp" poster="still.png">\n${TINT.replaceAll(/^(?=.)/gm, "    ")}</passlab-example>`);
    const frame = embed(page);
    await expect(frame.getByRole("slider", { name: /Gain/ })).toHaveValue("1");
    await expect(frame.getByAltText("A still picture")).toBeVisible();
    await expect(frame.getByAltText("A still picture")).toHaveJSProperty("naturalWidth", 4);

    await frame.locator(".cm-content").click();
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("?");
    await expect(frame.locator('[aria-label="Problems"] li').first()).toContainText("CP_Tint.dsp:25:1");
    const [opened] = await Promise.all([context.waitForEvent("page"), frame.getByRole("link", { name: "Open in playground" }).click()]);
    await opened.waitForURL(`${site.origin}${SUB_PATH}#v1=*`);
    expect(linkIn(opened.url()).files).toEqual({ "CP_Tint.dsp": `${TINT}?` });
    expect(await opened.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("passlab:journal")))).toEqual([]);
    expect(await listRecords(opened)).toEqual([]);
  });

  test("several files, a gallery example and a plain iframe all work", async ({ page, site, visit }) => {
    await visit(`
      <passlab-example height="200" open="B.ush">
        <script type="text/plain" data-file="A.dsp">${TINT}</script>
        <script type="text/plain" data-file="B.ush">Texture2D<float4> 图;</script>
      </passlab-example>
      <passlab-example height="200" example="bloom"></passlab-example>
      <iframe id="plain" src="${site.origin}${SUB_PATH}?embed${fragmentOf(tint())}" width="800" height="250"></iframe>`);
    await expect(embed(page, 0).locator(".cm-content")).toHaveText("Texture2D<float4> 图;");
    await expect(embed(page, 1).getByRole("navigation")).toContainText("CP_Bloom.dsp");
    await expect(page.frameLocator("#plain").getByRole("slider", { name: /Gain/ })).toBeVisible();
  });

  test("files can be hidden or read-only, and so can all of the code", async ({ page, visit }) => {
    const files = { "A.ush": "float  Shared;", "B.dss": "export void  B(inout material m) {}" };
    const source = `src="${fragmentOf(tint(TINT, files))}"`;
    await visit(`
      <passlab-example height="250" hidden-files="CP_Tint.dsp, scene.toml" readonly-files="B.dss,Gone.dss" open="B.dss" ${source}></passlab-example>
      <passlab-example height="200" layout="picture" src="${fragmentOf(tint(`${TINT}?`))}"></passlab-example>
      <passlab-example height="200" hidden-files="*" ${source}></passlab-example>`);
    const [frame, code] = [embed(page), embed(page).locator(".cm-content")];
    await expect(frame.getByRole("navigation").getByRole("button")).toHaveText(["A.ush", "B.dss"]);
    await expect(frame.getByRole("slider", { name: /Gain/ })).toBeAttached();
    await expect(frame.getByRole("log")).toContainText("no file named Gone.dss");
    await code.pressSequentially("x");
    await code.press("Shift+Alt+F");
    await expect(frame.getByRole("log")).toContainText("B.dss is read-only");
    expect(await code.textContent()).toBe(files["B.dss"]);
    await frame.getByRole("button", { name: "A.ush" }).click();
    await code.press("Control+Home");
    await code.pressSequentially("x");
    await expect(code).toHaveText("xfloat Shared;");

    await expect(embed(page, 1).locator('[aria-label="Problems"] li').first()).toBeVisible();
    await expect(embed(page, 1).locator(".cm-content, .sliders").filter({ visible: true })).toHaveCount(0);
    await expect(embed(page, 2).getByRole("slider", { name: /Gain/ })).toBeVisible();
    await expect(embed(page, 2).locator(".cm-content")).toBeHidden();
  });

  test("the reader's edits outlast a move and the host's change of theme, but not a change of example", async ({ page, visit }) => {
    await visit(`<style>.dark { color: oklch(0.9 0 0) }</style>${linked('height="330"')}<hr>${linked('height="200" theme="light"')}`);
    const [element, frame] = [page.locator("passlab-example").first(), embed(page)];
    const [code, gain] = [frame.locator(".cm-content"), frame.getByRole("slider", { name: /Gain/ })];
    const [light, dark] = ["rgb(244, 245, 247)", "rgb(17, 19, 23)"];
    await page.emulateMedia({ colorScheme: "dark" });
    await gain.fill("0.5");
    await code.pressSequentially("oops ");
    await expect(frame.locator(".embed > .bar")).toHaveCSS("background-color", light);
    await page.evaluate(() => document.documentElement.classList.add("dark"));
    await expect(frame.locator(".embed > .bar")).toHaveCSS("background-color", dark);
    await expect(embed(page, 1).locator(".embed > .bar")).toHaveCSS("background-color", light);

    const reloads = async (change: (made: HTMLElement) => void) => {
      await Promise.all([page.waitForEvent("framenavigated"), element.evaluate(change)]);
    };
    for (const change of [(made: HTMLElement) => document.body.prepend(made), (made: HTMLElement) => made.setAttribute("paused", "")]) {
      await reloads(change);
      await expect(code).toContainText("oops #pragma");
      await expect(gain).toHaveValue("0.5");
    }
    await frame.getByRole("button", { name: "Reset the example" }).click();
    await expect(gain).toHaveValue("1");
    await expect(code).not.toContainText("oops");

    await code.pressSequentially("oops ");
    await reloads((made) => made.setAttribute("example", "bloom"));
    await expect(frame.getByRole("navigation")).toHaveText("CP_Bloom.dspscene.toml");
    await expect(embed(page, 1).locator(".cm-content")).not.toContainText("oops");
  });

  test("a picture alone downloads no editor, and a missing poster leaves no broken image", async ({ page, site, visit }) => {
    await visit(`<passlab-example layout="picture" poster="${site.origin}/none.png" src="${fragmentOf(tint(`${TINT}?`))}"></passlab-example>`);
    await expect(embed(page).locator('[aria-label="Problems"] li').first()).toBeVisible();
    await expect(embed(page).getByText("needs WebGPU")).toBeVisible();
    await expect(embed(page).locator("img")).toHaveCount(0);
    expect(site.requests.filter((path) => /editor-|answers/.test(path))).toEqual([]);
  });

  test("the cache keeps only the present version", async ({ page, visit }) => {
    await visit(linked());
    const root = embed(page).locator(":root");
    const cached = () => root.evaluate(async () => (await (await caches.open(`passlab ${location.pathname}`)).keys()).map(({ url }) => url));
    await expect(embed(page).getByRole("slider", { name: /Gain/ })).toBeAttached();
    const present = await cached();
    await root.evaluate(async () => (await caches.open(`passlab ${location.pathname}`)).put("static/compiler-0123456789ab.wasm", new Response("old")));
    expect(await cached()).toHaveLength(present.length + 1);
    await page.reload();
    await expect.poll(cached).toEqual(present);
  });

  test("twelve load lazily, and download the wasm once", async ({ page, site, visit }) => {
    await visit(linked('height="150"').repeat(12));
    await expect(embed(page, 0).locator(".cm-content")).toBeAttached();
    await expect(page.locator("passlab-example").last().locator("iframe")).toHaveCount(0);
    for (let index = 0; index < 12; index++) {
      await page.locator("passlab-example").nth(index).scrollIntoViewIfNeeded();
      await expect(embed(page, index).getByRole("slider", { name: /Gain/ })).toBeAttached();
    }
    await expect.poll(() => site.requests.some((path) => path.includes("compiler.answers"))).toBe(true);
    const modules = site.requests.filter((path) => path.endsWith(".wasm")).map((path) => /static\/(.*)-/.exec(path)![1]);
    expect(modules.sort()).toEqual(["compiler", "compiler.answers", "page", "page.common", "page.controls"]);
  });
});

test("an embed takes neither wheel nor keyboard until it is clicked, and draws only in sight", async ({ page, visit }) => {
  await visit(linked('height="300" style="width: 700px"'));
  const [canvas, code] = [embed(page).locator('canvas[aria-label="Viewport"]'), embed(page).locator(".cm-scroller")];
  const scrolled = () => page.evaluate(() => scrollY);
  await expect(canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });
  expect(await page.evaluate(() => document.activeElement!.tagName)).toBe("BODY");
  for (const part of [canvas, code]) {
    await part.hover();
    const before = await scrolled();
    await page.mouse.wheel(0, 20);
    await expect.poll(scrolled).toBe(before + 20);
  }
  await code.click();
  const before = await scrolled();
  await expect(async () => {
    await page.mouse.wheel(0, 20);
    expect(await code.evaluate((scroller) => scroller.scrollTop)).toBeGreaterThan(0);
  }).toPass();

  await page.evaluate(() => scrollTo(0, 2000));
  const frame = () => canvas.getAttribute("data-frame");
  await expect(async () => {
    const stopped = await frame();
    await page.waitForTimeout(1500);
    expect(await frame()).toBe(stopped);
  }).toPass({ timeout: 30_000 });
  const stopped = await frame();
  await page.evaluate((top) => scrollTo(0, top), before);
  await expect.poll(frame).not.toBe(stopped);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true });

  test("an example opens on its buffer and wipe, fits, and lets swipes scroll the page until it is tapped", async ({ context, page, visit }) => {
    const uniforms = [..."ABCD"].map((name) => `uniform float ${name} = 0.125;`).join("") + "uniform float4 Color = 0.0625;";
    await visit(`<meta name="viewport" content="width=device-width">
      <passlab-example paused wipe buffer="SceneColor" conditions src="${fragmentOf(tint(TINT + uniforms))}"></passlab-example>`);
    const [frame, canvas] = [embed(page), embed(page).locator('canvas[aria-label="Viewport"]')];
    await expect(canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });
    await expect(frame.getByRole("group", { name: "Inspected buffer" })).toContainText("SceneColor");
    await expect(frame.getByRole("slider", { name: "Divider" })).toBeAttached();
    for (const field of await frame.locator(":is(.transport, .sliders) :is(input, select, button)").filter({ visible: true }).all()) {
      await expect(field).toBeInViewport({ ratio: 1 });
    }

    const touch = await context.newCDPSession(page);
    const swipe = async (part: Locator) => {
      await page.evaluate(() => scrollTo(0, 0));
      const { x, y, height } = (await part.boundingBox())!;
      const at = (rise: number) => [{ x: x + 30, y: y + height - 10 - rise }];
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
      for (const rise of [10, 30, 50, 70, 70]) await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(rise) });
      await page.waitForTimeout(200);
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return page.evaluate(() => scrollY);
    };
    const resetCamera = frame.getByRole("button", { name: "Reset the camera" });
    for (const part of [canvas, frame.locator(".cm-scroller"), canvas]) expect(await swipe(part)).toBeGreaterThan(0);
    await expect(resetCamera).toBeDisabled();
    await frame.getByRole("button", { name: "Back to the picture" }).tap();
    expect(await swipe(canvas)).toBe(0);
    await expect(resetCamera).toBeEnabled();
  });
});

test("the element follows its properties, as a framework sets them", async ({ page }) => {
  await page.goto("docs/gallery.html");
  await page.route("**/?embed*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.evaluate(() => {
    const made = Object.assign(document.createElement("passlab-example"), { poster: "a.png", example: "bloom", paused: true, height: 200 });
    document.body.replaceChildren(made);
  });
  const [element, frame] = [page.locator("passlab-example"), page.locator("passlab-example iframe")];
  await expect(frame).toHaveAttribute("src", /\?embed&theme=light&paused#example=bloom$/);
  await expect(element).toHaveAttribute("poster", "a.png");
  expect((await frame.boundingBox())!.height).toBe(200);
  await element.evaluate((made) => Object.assign(made, { example: "ssao", paused: false, poster: "http://", height: "250px", src: "" }));
  await expect(frame).toHaveAttribute("src", /\?embed&theme=light#example=ssao$/);
  expect((await frame.boundingBox())!.height).toBe(250);
  await element.evaluate((made) => Object.assign(made, { open: "A.dss", wipe: true, hiddenFiles: "*", layout: "picture" }));
  await expect(frame).toHaveAttribute("src", /&wipe&open=A.dss&layout=picture&hidden-files=\*#example=ssao$/);
  await element.evaluate((made) => {
    made.removeAttribute("example");
    made.innerHTML = '<i data-file="A.dsp">Text</i>';
  });
  await expect(frame).toHaveAttribute("src", /#v1=/);
  await element.locator("i").evaluate((file) => (file.dataset.file = "B.dsp"));
  await expect.poll(async () => linkIn((await frame.getAttribute("src"))!).files).toEqual({ "B.dsp": "Text\n" });
});
