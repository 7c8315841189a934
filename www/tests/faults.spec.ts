import type { Page } from "@playwright/test";
import { expect, fragmentOf, Playground, test } from "./playground";
import { tint } from "./projects";

/** The next message to a worker is either garbled, which makes it throw, or lost, as if it had stalled. */
async function spoilNextMessage(page: Page, fault: "garble" | "lose"): Promise<void> {
  await page.evaluate((fault) => {
    const post = Reflect.get(Worker.prototype, "postMessage");
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = post;
      if (fault === "garble") this.postMessage(new Uint8Array([255]));
    };
  }, fault);
}

test.describe("the compiler", () => {
  test.use({ webgpu: false });

  test("restarts after a failure, says so, and still has the last good version", async ({ page, playground }) => {
    await playground.open(tint());
    await spoilNextMessage(page, "garble");
    await playground.append("?");
    await expect(page.getByRole("alert")).toContainText("The compiler stopped");
    await playground.append("?");
    await expect(playground.problems.first()).toContainText("CP_Tint.dsp:25:1");
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(page.getByRole("slider", { name: /Gain/ })).toBeVisible();
  });

  test("restarts after a stall, during which typing goes on", async ({ page, playground }) => {
    await page.clock.install();
    await playground.open(tint());
    await spoilNextMessage(page, "lose");
    await playground.append("?");
    await expect(playground.editor).toContainText("?");
    await page.clock.fastForward(11_000);
    await expect(page.getByRole("alert")).toContainText("no answer in 10 seconds");
    await playground.button("Compile again").click();
    await expect(playground.problems.first()).toContainText("CP_Tint.dsp:25:1");
  });
});

test("a project that took its tab down opens paused, and one that is merely open elsewhere does not", async ({ context, page, playground }) => {
  await playground.open(tint());
  const beside = new Playground(await context.newPage());
  await beside.open(tint());
  await expect(beside.notices).toBeEmpty();
  await beside.page.close();

  await playground.reload();
  await expect(playground.notices).toBeEmpty();
  const session = await context.newCDPSession(page);
  void session.send("Page.crash").catch(() => undefined);
  await page.waitForEvent("crash");

  const next = new Playground(await context.newPage());
  await next.page.goto(`./${fragmentOf(tint())}`);
  await expect(next.notices).toContainText("opens paused");
  await next.compiled();
  await expect(next.canvas).not.toHaveAttribute("data-frame");
  await next.button("Play").first().click();
  await expect(next.canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });

  await next.page.close();
  const last = new Playground(await context.newPage());
  await last.open(tint());
  await expect(last.notices).toBeEmpty();
});
