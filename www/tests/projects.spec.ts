// Going from project to project, and deleting them.

import { expect, Playground, test } from "./playground";
import { TINT, tint } from "./projects";
import { faultyStorage, listRecords } from "./storage";

test.use({ webgpu: false });

test("each row deletes its own project, and each comes back under its address", async ({ page, playground }) => {
  const addresses: Record<string, string> = {};
  for (const name of ["A", "B", "C", "D", "E"]) {
    await playground.openNamed({ ...tint(), name });
    await playground.append(`// ${name}`);
    await playground.saved();
    addresses[name] = page.url();
  }
  const rows = page.getByRole("list", { name: "Saved projects" }).getByRole("listitem");
  await playground.button("Projects").click();
  for (const [name, left] of [["D", "ECBA"], ["B", "ECA"], ["C", "EA"]] as const) {
    await playground.button(`Delete ${name}`).click();
    await expect(rows).toHaveText([...left].map((name) => new RegExp(`^${name}`)));
    await expect(page.locator("#projects :focus")).toHaveCount(1);
  }
  await expect(playground.notices.locator(".notice")).toHaveText([/Deleted “C”/]);
  await playground.button("Erase B for good").click();
  await expect.poll(() => listRecords(page)).toHaveLength(4);

  await playground.button("Restore D").click();
  await playground.notices.getByRole("button", { name: "Undo" }).click();
  await playground.button("Projects").click();
  await expect(rows).toHaveCount(4);
  await page.keyboard.press("Escape");
  for (const name of ["C", "D"]) {
    await page.goto(addresses[name]!);
    await playground.reload();
    await expect(playground.editor).toContainText(`// ${name}`);
  }
});

test("the open project can be deleted and had back, twice", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// kept");
  await playground.enter("Gain", 0.5);
  const [record, address] = [await playground.record(), page.url()];
  for (let round = 0; round < 2; round++) {
    await playground.button("Projects").click();
    await playground.button("Delete CP_Tint").click();
    await expect(page.getByLabel("Project name")).toHaveValue("Outline");
    await playground.notices.getByRole("button", { name: "Undo" }).click();
    await expect(playground.editor).toContainText("// kept");
    expect([await playground.record(), page.url()]).toEqual([record, address]);
  }
});

test("Back returns from a first New to the example that the home page showed", async ({ page, playground }) => {
  const name = page.getByLabel("Project name");
  await playground.open();
  await playground.choose("New", "Compute");
  await expect(name).toHaveValue("Compute");
  await page.goBack();
  await expect(name).toHaveValue("Outline");
  await page.goForward();
  await expect(name).toHaveValue("Compute");
});

test("files that are imported where nothing was opened become a project", async ({ page, playground }) => {
  await page.goto("./?paused#v1=cut");
  await expect(page.getByText("Nothing was opened")).toBeVisible();
  await playground.drop({ "CP_Dropped.dsp": TINT });
  await expect(playground.editor).toBeVisible();
  expect(await playground.record()).toMatchObject({ name: "CP_Dropped", files: { "CP_Dropped.dsp": TINT } });
});

test("a name that is still being typed is kept by a reload", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// mine");
  await page.getByLabel("Project name").fill("Half way");
  await playground.reload();
  await expect(page.getByLabel("Project name")).toHaveValue("Half way");
});

test("a double click deletes one project, which a reload or another tab can still restore", async ({ context, page, playground }) => {
  for (const name of ["A", "B", "C", "D"]) {
    await playground.openNamed({ ...tint(), name });
    await playground.append(`// ${name}`);
  }
  const other = new Playground(await context.newPage());
  await other.open();
  await other.choose("Projects", /^C/);
  await playground.button("Projects").click();
  await playground.button("Delete C").click();
  await expect(playground.button("Restore C")).toBeVisible();
  await playground.button("Delete B").dispatchEvent("click", { detail: 2 });
  await playground.reload();
  await playground.button("Projects").click();
  await expect(page.getByRole("list", { name: "Deleted projects" }).getByRole("listitem")).toHaveText(["C"]);

  await other.page.reload();
  await expect(other.page.getByRole("alert")).toContainText("was deleted");
  await other.button("Projects").click();
  await other.button("Restore C").click();
  await other.page.getByRole("button", { name: /^C/ }).click();
  await expect(other.editor).toContainText("// C");
});

test("deleted projects give up their room when storage is full", async ({ context, page, playground }) => {
  const setStorage = await faultyStorage(context);
  for (const name of ["A", "B"]) {
    await playground.openNamed({ ...tint(), name });
    await playground.append(`// ${name}`);
  }
  await playground.button("Projects").click();
  await playground.button("Delete A").click();
  await expect(playground.notices).toContainText("Deleted “A”");
  await page.keyboard.press("Escape");
  await setStorage(page, "full");
  await playground.append("!");
  await expect.poll(() => listRecords(page)).toHaveLength(1);
});

test("a project keeps its undo history when it is chosen again, or left for a moment", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// mine");
  await playground.choose("Projects", "CP_Tint");
  await playground.choose("Examples", "Bloom");
  await expect(page.getByLabel("Project name")).toHaveValue("Bloom");
  await page.goBack();
  await expect(playground.editor).toContainText("// mine");
  await playground.undo.click();
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(TINT);
});
