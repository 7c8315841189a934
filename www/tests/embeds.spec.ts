import type { FrameLocator, Page } from "@playwright/test";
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

test("the element follows its properties, as a framework sets them", async ({ page }) => {
  await page.goto("docs/gallery.html");
  await page.route("**/?embed*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.evaluate(() => {
    const made = Object.assign(document.createElement("passlab-example"), { poster: "a.png", example: "bloom", paused: true, height: 200 });
    document.body.replaceChildren(made);
  });
  const [element, frame] = [page.locator("passlab-example"), page.locator("passlab-example iframe")];
  await expect(frame).toHaveAttribute("src", /\?embed&paused#example=bloom$/);
  await expect(element).toHaveAttribute("poster", "a.png");
  expect((await frame.boundingBox())!.height).toBe(200);
  await element.evaluate((made) => Object.assign(made, { example: "ssao", paused: false }));
  await expect(frame).toHaveAttribute("src", /\?embed#example=ssao$/);
});
