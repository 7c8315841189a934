import { cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { DIST, folder, host, SUB_PATH } from "./hosting";
import { expect, Playground, test } from "./playground";

test.use({ webgpu: false, serviceWorkers: "allow" });

const isControlled = (page: Page) => page.waitForFunction(() => navigator.serviceWorker.controller, null, { timeout: 60_000 });

/** Makes a copy of the site into its next version: every file in static/ gets a new name, and the old ones go. */
function deployNextVersion(site: string): void {
  const rename = (text: string) => text.replaceAll(/(-[0-9a-f]{12})\./g, "$1-next.");
  for (const name of readdirSync(join(site, "static"))) renameSync(join(site, "static", name), join(site, "static", rename(name)));
  const naming = readdirSync(join(site, "static")).filter((name) => /\.(html|js)$/.test(name));
  for (const path of ["index.html", "offline.js", ...naming.map((name) => `static/${name}`)].map((name) => join(site, name))) {
    writeFileSync(path, rename(readFileSync(path, "utf8")));
  }
}

const loadedFiles = (page: Page) =>
  page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => name.includes("/static/")));

test("after one visit the site works offline, and an update never mixes versions", async ({ context, page, playground }, info) => {
  const site = info.outputPath("site");
  cpSync(DIST, site, { recursive: true });
  let [isOnline, hangs] = [true, false];
  const files = folder(site);
  const unanswered: IncomingMessage[] = [];
  const server = await host((request, response) => {
    if (hangs) unanswered.push(request);
    else if (!isOnline) request.destroy();
    else if (request.url === "/elsewhere") response.end("Another site of the same host");
    else files(request, response);
  });
  const address = server.origin + SUB_PATH;
  await page.goto(address);
  await isControlled(page);

  hangs = true;
  await playground.reload();
  [isOnline, hangs] = [false, false];
  // A check for a new service worker that hung for ever would hold up every later one.
  for (const request of unanswered) request.destroy();
  await playground.reload();
  await playground.choose("Examples", "Bloom");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of CP_Bloom.dsp");
  await playground.append("?");
  await expect(playground.problems).not.toHaveCount(0);

  const manual = await context.newPage();
  await manual.goto(`${address}docs/codes.html`);
  await expect(manual.locator("#dsh7305")).toBeAttached();
  await manual.close();

  deployNextVersion(site);
  isOnline = true;
  const fresh = new Playground(await context.newPage());
  await fresh.page.goto(address);
  await fresh.compiled();
  expect((await loadedFiles(fresh.page)).filter((name) => !name.includes("-next."))).toEqual([]);
  await expect.poll(() => fresh.page.evaluate(async () => (await navigator.serviceWorker.ready).waiting !== null)).toBe(true);
  // The old tab has not yet needed its media worker, which the host no longer has.
  expect((await playground.download(() => playground.button("Export").click())).name).toBe("Bloom.zip");

  // The new version takes over only while no page of the site is open, so this waits on one outside it.
  const later = new Playground(await context.newPage());
  await later.page.goto(`${server.origin}/elsewhere`);
  await Promise.all([page.close(), fresh.page.close()]);
  const hasTakenOver = async (scope: string) => {
    const { waiting, active } = (await navigator.serviceWorker.getRegistration(scope))!;
    return !waiting && active?.state === "activated";
  };
  await expect.poll(() => later.page.evaluate(hasTakenOver, SUB_PATH)).toBe(true);
  isOnline = false;
  await later.page.goto(address);
  expect(await later.page.locator("#site").textContent()).toContain("-next.");
  await later.compiled();
  expect((await loadedFiles(later.page)).filter((name) => !name.includes("-next."))).toEqual([]);
  await server.close();
  rmSync(site, { recursive: true });
});

test("a visit to the manual alone stores the site, which a silent host holds up only once", async ({ page }) => {
  let [isOnline, hangs] = [true, false];
  const files = folder();
  const server = await host((request, response) => (isOnline ? files(request, response) : void (hangs || request.destroy())));
  await page.goto(`${server.origin}${SUB_PATH}docs/hosting.html`);
  await isControlled(page);
  isOnline = false;
  const stored = () => page.evaluate(async () => (await (await caches.open((await caches.keys())[0]!)).keys()).length);
  const whole = await stored();
  await page.goto(`${server.origin}${SUB_PATH}docs/tutorial.html`);
  const example = page.locator("passlab-example").first().frameLocator("iframe");
  await expect(example.locator('[aria-label="Problems"]')).toHaveAttribute("aria-busy", "false");
  await expect(example.locator(".cm-content")).toContainText("pass Grey");
  expect(await stored()).toBe(whole);

  hangs = true;
  server.requests.length = 0;
  await page.goto(`${server.origin}${SUB_PATH}docs/hosting.html`);
  await expect(page.getByRole("heading", { name: "Offline" })).toBeVisible();
  // Once the host has been silent on the page, none of the page's own files waits for it again.
  expect(server.requests).toContain(`${SUB_PATH}docs/hosting.html`);
  expect(server.requests.filter((path) => path.endsWith(".css"))).toEqual([]);
  await server.close();
});
