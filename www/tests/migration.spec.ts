// frozen/projects-1.json is what the page of format 1 left in a browser. It must never change.

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./playground";
import { png } from "./projects";
import { faultyStorage, listRecords, readRecord } from "./storage";

test.use({ webgpu: false });

interface Frozen {
  localStorage: Record<string, string>;
  assets: Record<string, string>;
}

const frozen = JSON.parse(readFileSync(`${import.meta.dirname}/frozen/projects-1.json`, "utf8")) as Frozen;
const projects = Object.entries(frozen.localStorage)
  .filter(([key]) => key.startsWith("passlab:project:"))
  .map(([key, text]) => ({ id: key.split(":")[2]!, ...(JSON.parse(text) as { name: string; files: Record<string, string>; modified: number }) }));
const [plain, tuned] = ["Plain", "效果"].map((name) => projects.find((project) => project.name === name)!);

async function store(page: Page, data: Frozen): Promise<void> {
  await page.goto("./docs/index.html");
  await page.evaluate(async ({ localStorage: entries, assets }) => {
    Object.assign(localStorage, entries);
    const request = indexedDB.open("passlab", 1);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("assets");
      for (const [id, text] of Object.entries(assets)) store.put(Uint8Array.from(atob(text), (it) => it.charCodeAt(0)), id);
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
  }, data);
}

const whole = {
  name: "效果",
  files: tuned!.files,
  assets: { "Images/Noise.png": png(3, 2).toString("base64") },
  tunings: { "Fx/CP_Tint.dsp": { values: { Gain: 0.25 }, weight: 0.5 } },
};

test("projects of format 1 open whole, under their addresses", async ({ page, playground }) => {
  await store(page, frozen);
  await playground.open();
  await expect(page).toHaveURL(new RegExp(`#project=${tuned!.id}$`));
  await expect(playground.editor).toHaveText("// a device");
  await expect(page.getByRole("slider", { name: "Gain" })).toHaveValue("0.25");
  expect(await playground.shared()).toMatchObject({ wipe: true, pipeline: "Fx/CP_Tint.dsp" });
  expect(await playground.record()).toEqual(whole);
  expect((await readRecord(page, plain!.id)).files).toEqual({ "A.dsp": "// plain\n// typed" });

  await playground.button("Revert Gain").click();
  await playground.reload();
  await expect(page.getByRole("slider", { name: "Gain" })).toHaveValue("1");
  expect(await listRecords(page)).toHaveLength(2);
});

test("they also open while storage is full, and stay in their old place until they are safe", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  await store(page, frozen);
  await setStorage(page, "full");
  await playground.open(`#project=${tuned!.id}`);
  await playground.reload();
  expect(await playground.shared()).toMatchObject({ files: whole.files, assets: whole.assets, values: { Gain: 0.25 } });
  await setStorage(page, "none");
  expect(await playground.record()).toEqual(whole);
});

test("what a tab of format 1 saves after the migration is kept beside the newer edits", async ({ page, playground }) => {
  await store(page, frozen);
  await playground.open(`#project=${plain!.id}`);
  await playground.append(" in the new tab");
  await playground.saved();
  const record = { version: 1, name: "Plain", modified: plain!.modified + 1, files: { "A.dsp": "// in the old tab" } };
  await store(page, { localStorage: { [`passlab:project:${plain!.id}`]: JSON.stringify(record) }, assets: {} });
  await playground.open(`#project=${plain!.id}`);
  await expect(playground.editor).toContainText("in the new tab");
  await playground.choose("Projects", "Plain 2");
  await expect(playground.editor).toHaveText("// in the old tab");
});

test("a newer, damaged or missing project is refused and left alone", async ({ page }) => {
  const records = { "passlab:project:new": '{"version":2,"name":"New","modified":2,"files":[]}', "passlab:project:cut": '{"version":1,"na' };
  await store(page, { localStorage: records, assets: {} });
  for (const [id, reason] of [["new", "newer version"], ["cut", "damaged"], ["none", "no such project"]]) {
    await page.goto(`./?paused#project=${id}`);
    await expect(page.getByRole("alert")).toContainText(reason!);
  }
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(records);
});
