import { importZip, materialsWithOneHeader } from "./large-projects";
import { expect, test } from "./playground";
import { TINT, tint } from "./projects";

test.use({ webgpu: false });

test("in a large project a key waits for no other file, whose problems come and go all the same", async ({ page, playground }) => {
  const files = materialsWithOneHeader(300);
  files["Materials/M299.dss"] = files["Materials/M299.dss"]!.replace("Amount);", "Amuont);");
  await playground.open({ files, open: "A.dsp" });
  await expect(playground.problems).toHaveText([/Materials\/M299.dss:3/]);

  // Only the first worker hears of the next edit.
  const release = await page.evaluateHandle(() => {
    const [post, held] = [Reflect.get(Worker.prototype, "postMessage") as (message: Uint8Array) => void, [] as (() => void)[]];
    const first = new Set<Worker>();
    Worker.prototype.postMessage = function (message: Uint8Array) {
      if (first.size === 0) first.add(this);
      if (first.has(this)) post.call(this, message);
      else held.push(() => post.call(this, message));
    };
    return () => {
      Worker.prototype.postMessage = post;
      held.forEach((send) => send());
    };
  });
  await playground.replace("1.0", "One");
  await expect(playground.problems).toHaveText([/A.dsp:1/, /M299.dss/]);
  await page.keyboard.press("Control+z");
  await playground.openFile("Materials/M1.dss");
  await playground.replace("Amount);", "Amout);");
  await expect(playground.problems).toHaveText([/M1.dss/, /M299.dss/]);
  await expect(page.getByText("Checking other files")).toBeVisible();

  await release.evaluate((run) => run());
  await playground.compiled();
  await playground.button("Fix all").click();
  await expect(playground.problems).toHaveCount(0);
  await playground.compiled();
  await expect(playground.problems).toHaveCount(0);
});

test("a project of 20,000 files imports, saves, and shows its last file", async ({ page, playground }) => {
  const others = Array.from({ length: 19_999 }, (_, index) => [`Lib/H${String(index).padStart(5, "0")}.ush`, `// ${index}`]);
  await playground.open(tint());
  await importZip(playground, { "CP_Large.dsp": TINT, ...(Object.fromEntries(others) as Record<string, string>) });
  await expect(page.getByLabel("Project name")).toHaveValue("Large");
  await expect(playground.status).toHaveText("Saved");
  await playground.reload();
  await (await playground.showTree()).evaluate((tree) => tree.scrollTo(0, tree.scrollHeight));
  await playground.openFile("Lib/H19998.ush");
  await expect(playground.editor).toHaveText("// 19998");
  expect(Object.keys(await playground.saved())).toHaveLength(20_000);
});
