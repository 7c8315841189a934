// What a first visit downloads until its picture, and how long that takes on a slow line.

import { readdirSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { readExamples } from "../build/catalog";
import { DIST, host, type Host } from "../tests/hosting";
import { COMPILER, expect, fragmentOf, type Link, PARTS, Playground, test } from "../tests/playground";

const LINE = { offline: false, latency: 20, downloadThroughput: 10e6 / 8, uploadThroughput: 2e6 / 8 };
const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const VISITS = 5;

const link = fragmentOf(JSON.parse(readExamples(`${import.meta.dirname}/../examples`)[0]!.project) as Link);
const compressed = new Map<string, Buffer>();
let site: Host;

test.beforeAll(async () => {
  const needed = readdirSync(join(DIST, "static")).filter((name) => !/^media|\.png$/.test(name));
  for (const path of ["index.html", ...needed.map((name) => `static/${name}`)]) compressed.set(`/${path}`, brotliCompressSync(readFileSync(join(DIST, path))));
  site = await host((request, response) => {
    const path = request.url!.replace(/^\/(\?.*)?$/, "/index.html");
    const headers = { "content-encoding": "br", "content-type": TYPES[extname(path)] ?? "application/octet-stream" };
    response.writeHead(compressed.has(path) ? 200 : 404, headers).end(compressed.get(path));
  });
});
test.afterAll(() => site.close());

for (const [name, fragment, held] of [["the home page's", "", [PARTS, COMPILER]], ["a link's", link, [PARTS]]] as const) {
  test(`the download for ${name} picture`, async ({ context, page, playground }) => {
    const paths = new Set<string>();
    context.on("requestfinished", (request) => paths.add(new URL(request.url()).pathname.replace(/^\/$/, "/index.html")));
    const list = (when: string): void => {
      const sizes = [...paths].map((path) => [basename(path), (compressed.get(path)?.length ?? 0) / 1000] as const);
      for (const [file, size] of sizes) console.log(`${size.toFixed(0).padStart(6)} kB  ${file}`);
      console.log(`${sizes.reduce((sum, [, size]) => sum + size, 0).toFixed(0).padStart(6)} kB  with brotli, ${when}`);
      paths.clear();
    };
    // Holding the rest back shows that the picture does not need it.
    const releases = await Promise.all(held.map((files) => playground.holdBack(files)));
    await page.goto(`${site.origin}/?paused${fragment}`);
    await expect(playground.canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });
    list(`until ${name} picture`);
    for (const release of releases) release();
    await playground.drawn();
    await page.waitForLoadState("networkidle");
    list("after it");
  });

  test(`the time to ${name} picture at 10 Mbit/s`, async ({ browser }) => {
    const moments = { code: ".plain-code:not([hidden]), .cm-content", picture: "canvas[data-frame]", editor: ".cm-content" };
    const times = Object.fromEntries(Object.keys(moments).map((moment) => [moment, [] as number[]]));
    for (let visit = 0; visit < VISITS; visit++) {
      const page = await browser.newPage();
      await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", LINE);
      await page.addInitScript((moments) => {
        new MutationObserver(() => {
          for (const [moment, selector] of Object.entries(moments)) {
            if (!performance.getEntriesByName(moment).length && document.querySelector(selector)) performance.mark(moment);
          }
        }).observe(document, { subtree: true, childList: true, attributes: true });
      }, moments);
      await page.goto(`${site.origin}/?paused&unchecked${fragment}`);
      await new Playground(page).drawn();
      for (const [moment, list] of Object.entries(times)) list.push(await page.evaluate((moment) => performance.getEntriesByName(moment)[0]!.startTime, moment));
      await page.close();
    }
    for (const [moment, list] of Object.entries(times)) console.log(`${moment}: median ${(list.toSorted((a, b) => a - b)[VISITS >> 1]! / 1000).toFixed(2)} s of ${VISITS}`);
  });
}
