import { unzipSync } from "fflate";
import { expect, fragmentOf, Playground, test } from "./playground";
import { TINT, tint } from "./projects";

test.use({ webgpu: false });

test("a reload straight after a keystroke shows it, also on a page opened from a link", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.editor.press("Control+End");
  await page.keyboard.type("// last word");
  await playground.reload();
  await expect(playground.editor).toContainText("// last word");
  await page.goto("./");
  await expect(playground.editor).toContainText("// last word");
});

test("opening a link or an example never overwrites a draft", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// first");
  await page.getByLabel("Project name").fill("<b>Mine</b>");
  await page.keyboard.press("Enter");

  await page.evaluate((fragment) => (location.hash = fragment), fragmentOf(tint()));
  await expect(playground.editor).not.toContainText("// first");
  await playground.append("// second");
  await playground.choose("Examples", "Bloom");
  await expect(playground.editor).toHaveAttribute("aria-label", "Source of CP_Bloom.dsp");

  await playground.button("Projects").click();
  await expect(page.getByRole("list", { name: "Saved projects" }).getByRole("listitem")).toContainText(["CP_Tint", "<b>Mine</b>"]);
  await page.getByRole("button", { name: /^<b>Mine/ }).click();
  await expect(playground.editor).toContainText("// first");
  await page.goBack();
  await page.goBack();
  await expect(playground.editor).toContainText("// second");
});

test("two tabs do not overwrite each other", async ({ context, page, playground }) => {
  await playground.open(tint());
  await playground.append("// both\n");
  await expect(page).toHaveURL(/#project=/);
  const other = new Playground(await context.newPage());
  await other.page.goto(page.url());
  await other.compiled();
  await other.append("// right");
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toContain("// right");
  await playground.append("// left");
  await expect(playground.notices).toContainText("goes on in a copy: “CP_Tint 2”");
  await Promise.all([playground.reload(), other.reload()]);
  expect((await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// left`);
  expect((await other.saved())["CP_Tint.dsp"]).toBe(`${TINT}// both\n// right`);
});

test("a deleted project can be had back", async ({ page, playground }) => {
  await playground.open(tint());
  await playground.append("// kept");
  await playground.button("Projects").click();
  await playground.button("Delete CP_Tint").click();
  await expect(page.getByLabel("Project name")).toHaveValue("Outline");
  await playground.button("Undo").click();
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// kept`);
});

test("full storage is reported, the edits stay within reach, and saving resumes", async ({ page, playground }) => {
  await playground.open(tint());
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; ) {
      try {
        localStorage.setItem(`filler${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await playground.append("// unsaved");
  await expect(playground.notices).toContainText("storage is full");
  await expect(page.getByText("Not saved")).toBeVisible();

  await playground.choose("Examples", "Bloom");
  await page.evaluate(() => localStorage.clear());
  await playground.button("Open it again").click();
  await expect.poll(async () => (await playground.saved())["CP_Tint.dsp"]).toBe(`${TINT}// unsaved`);
});

test("without storage the page says so, and Export still works", async ({ page, playground }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "indexedDB", "caches"]) Object.defineProperty(window, name, { get });
  });
  await playground.open(tint());
  await playground.append("// unsaved");
  await expect(playground.notices).toContainText("storage is unavailable");
  const zip = await playground.download(() => playground.button("Export").click());
  expect(Buffer.from(unzipSync(zip.bytes)["DShader/CP_Tint.dsp"]!).toString()).toBe(`${TINT}// unsaved`);
});

test("a version 1 draft opens; a newer or missing one is refused and left alone", async ({ page, playground }) => {
  const records = {
    old: '{"version":1,"name":"Old","modified":1,"assets":0,"files":{"A.dsp":"// frozen"}}',
    new: '{"version":2,"name":"New","modified":2,"files":[]}',
  };
  await page.addInitScript((records) => {
    for (const [id, record] of Object.entries(records)) localStorage[`passlab:project:${id}`] ??= record;
  }, records);
  await playground.open("#project=old");
  await expect(playground.editor).toHaveText("// frozen");
  await page.goto("./?paused#project=new");
  await expect(page.getByRole("alert")).toContainText("newer version");
  await page.goto("./?paused#project=none");
  await expect(page.getByRole("alert")).toContainText("no such project");
  expect(await page.evaluate(() => localStorage.getItem("passlab:project:new"))).toBe(records.new);
});
