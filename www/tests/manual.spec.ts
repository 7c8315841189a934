import { readdirSync } from "node:fs";
import { DIST, SUB_PATH } from "./hosting";
import { expect, test } from "./playground";

test.use({ webgpu: false });

test("the manual's pipelines are live, and bring their materials", async ({ page }) => {
  await page.goto("docs/tutorial.html");
  const second = page.locator("passlab-example").nth(1);
  await second.scrollIntoViewIfNeeded();
  const embed = second.frameLocator("iframe");
  await expect(embed.locator(".cm-content")).toContainText("pass DrawMask : mesh");
  await expect(embed.getByText("M_Covered.dss")).toBeVisible();

  await page.goto("docs/gallery.html");
  await expect(page.locator("passlab-example")).toHaveCount(16);
  await expect(page.locator("passlab-example").first().frameLocator("iframe").locator(".cm-content")).toContainText("Highlight");
});

test("a fence can start its example under a condition", async ({ page }) => {
  await page.goto("docs/unreal.html");
  const example = page.locator('passlab-example[conditions="padded"]').first();
  await example.scrollIntoViewIfNeeded();
  await expect(example.locator("iframe")).toHaveAttribute("src", /\?embed&theme=light&conditions=padded#v1=/);
});

test("no chapter arrow lies over an example, and one leads on", async ({ page }) => {
  await page.goto("docs/unreal.html");
  const example = page.locator("passlab-example").first();
  const arrows = page.locator("a[rel~=next], a[rel~=prev]").filter({ visible: true });
  for (const width of [1100, 1400, 1536, 1920]) {
    await page.setViewportSize({ width, height: 800 });
    await example.scrollIntoViewIfNeeded();
    await expect(arrows).toHaveCount(2);
    const box = (await example.boundingBox())!;
    for (const arrow of await arrows.all()) {
      const { x, y, width: across, height } = (await arrow.boundingBox())!;
      expect(x + across <= box.x || x >= box.x + box.width || y + height <= box.y || y >= box.y + box.height, `at ${width} pixels`).toBe(true);
    }
  }
  await arrows.last().click();
  await expect(page).toHaveURL(/pipelines\.html$/);
});

test("the manual can be searched, and leads to the playground", async ({ page }) => {
  await page.goto("docs/?search=ClipToPrevClip");
  await expect(page.locator("#mdbook-searchresults")).toContainText("Motion vectors");
  for (const [word, found] of [["7305", "DSH7305"], ["AfterTonemap", "Injection points"]] as const) {
    await page.goto(`docs/?search=${word}`);
    await expect(page.locator("#mdbook-searchresults")).toContainText(found);
  }
  await page.getByRole("link", { name: "Playground", exact: true }).click();
  await expect(page).toHaveURL(({ pathname }) => pathname === SUB_PATH);
});

test("no page of the manual has a script error", async ({ page }) => {
  const names = readdirSync(`${DIST}/docs`).filter((name) => name.endsWith(".html"));
  expect(names).toContain("runtime.html");
  await page.route("**/?embed*", (route) => route.abort());
  for (const name of names) await page.goto(`docs/${name}?search=pass`);
});
