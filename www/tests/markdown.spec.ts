import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, linkIn, test } from "./playground";

const fixture = (name: string) => readFileSync(join(import.meta.dirname, "../../app/cli/tests/cli/markdown", name), "utf8");
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const BLOCKS = [...fixture("page.md").matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, text]) => [language!, escaped(text!)] as const);

/** The HTML that each generator makes of a block, without its colours. */
const GENERATORS = {
  mdBook: (language: string, text: string) => `<pre><div class="buttons">Copy</div><code class="language-${language} hljs">${text}\n</code></pre>`,
  Material: (language: string, text: string) => `<pre class="language-${language}"><code>${text}</code></pre>`,
  VitePress: (language: string, text: string) =>
    `<div class="language-${language}"><span class="lang">${language}</span><pre><code>${text.replaceAll(/^.*$/gm, '<span class="line">$&</span>')}</code></pre></div>`,
  Docusaurus: (language: string, text: string) =>
    `<div class="language-${language} container"><div><pre class="language-${language}"><code>${text.replaceAll(/(.*)\n|(.+)$/g, '<span class="token-line">$1$2<br></span>')}</code></pre></div></div>`,
};

test.use({ viewport: { width: 1000, height: 2000 } });

test.beforeEach(async ({ page }) => {
  await page.route("**/?embed*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.route("**/article", (route) => route.fulfill({ contentType: "text/html", body: '<script src="embed.js"></script><main></main>' }));
  await page.goto("article");
});

const route = (page: Page, html: string) => page.locator("main").evaluate((main, html) => (main.innerHTML = html), html);
const addresses = (page: Page) => page.locator("iframe").evaluateAll((frames: HTMLIFrameElement[]) => frames.map(({ src }) => src));

test("each generator's blocks make the examples that dsc checks", async ({ page }) => {
  for (const [name, render] of Object.entries(GENERATORS)) {
    await route(page, BLOCKS.map(([language, text]) => render(language, text)).join(""));
    await expect(page.locator("iframe"), name).toHaveCount(2);
    const examples = await addresses(page);
    const files = examples.map((address) => linkIn(address).files);
    expect(files.map((each) => Object.keys(each).sort()), name).toEqual(JSON.parse(fixture("files.json")));
    expect(files[0]!["PP_Tint.dss"], name).toContain("Tone()");
    expect(files[1]!["CP_Night.dsp"], name).toBe(/^pass Dim[^`]*/m.exec(fixture("page.md"))![0]);
    expect(examples[0], name).toContain("?embed&theme=light&hidden-files=Lib%2FTone.dsh#");
    expect(examples[1], name).toContain("?embed&theme=dark&paused&wipe&conditions=padded%2Coffset&buffer=SceneDepth&layout=sliders&readonly-files=scene.toml#");
    await expect(page.getByText("float3 Tone()").first(), name).toBeHidden();
    await expect(page.locator("pre:visible"), name).toHaveCount(BLOCKS.length - 3);
  }
  await route(page, '<pre><code class="language-dsp conditions=padded garbage">A</code></pre>');
  await expect(page.locator("iframe")).toHaveAttribute("src", /conditions=padded%2Cgarbage#/);
});

test("a framework's nodes stay as they were, and the example follows their text", async ({ page }) => {
  const html = GENERATORS.VitePress("dsp", "First");
  const shownText = async () => (await addresses(page)).map((address) => linkIn(address).files["CP_Example.dsp"]);
  const rewrite = (text: string) => page.locator(".line").evaluate((line, text) => (line.firstChild!.nodeValue = text), text);
  await route(page, html);
  await expect.poll(shownText).toEqual(["First\n"]);
  expect(await page.locator("main").innerHTML()).toBe(html);

  // A change elsewhere on the page must not cost the reader's edits.
  const element = await page.locator("passlab-example").elementHandle();
  await page.locator("main").evaluate((main, html) => main.insertAdjacentHTML("beforeend", html), GENERATORS.mdBook("dsp", "Other"));
  await expect.poll(shownText).toEqual(["First\n", "Other\n"]);
  expect(await element.evaluate((kept) => kept.isConnected)).toBe(true);

  await page.locator("main").evaluate((main) => main.prepend(main.lastElementChild!));
  await expect(page.locator("main > :first-child")).toHaveJSProperty("localName", "passlab-example");
  await page.locator("main").evaluate((main) => main.append(main.querySelector(":scope > pre")!));
  await expect(page.locator("main > :first-child")).toHaveJSProperty("localName", "div");

  await rewrite("Second");
  await expect.poll(shownText).toEqual(["Second\n", "Other\n"]);
  await rewrite("// passlab: off");
  await expect(page.locator(".line")).toBeVisible();
  expect(await shownText()).toEqual(["Other\n"]);
});
