import { readdirSync } from "node:fs";
import { DIST } from "./hosting";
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
  await expect(page.locator("passlab-example")).toHaveCount(13);
  await expect(page.locator("passlab-example").first().frameLocator("iframe").locator(".cm-content")).toContainText("Highlight");
});

test("a fence can start its example under a condition", async ({ page }) => {
  await page.goto("docs/unreal.html");
  const example = page.locator('passlab-example[conditions="padded"]').first();
  await example.scrollIntoViewIfNeeded();
  await expect(example.locator("iframe")).toHaveAttribute("src", /\?embed&conditions=padded#v1=/);
});

test("the manual can be searched", async ({ page }) => {
  await page.goto("docs/?search=ClipToPrevClip");
  await expect(page.locator("#mdbook-searchresults")).toContainText("Motion vectors");
});

test("no page of the manual has a script error", async ({ page }) => {
  const names = readdirSync(`${DIST}/docs`).filter((name) => name.endsWith(".html"));
  expect(names).toContain("runtime.html");
  await page.route("**/?embed*", (route) => route.abort());
  for (const name of names) await page.goto(`docs/${name}?search=pass`);
});
