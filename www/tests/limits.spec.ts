// The compiler's limits where its stack is smallest: in the browser's worker.

import { PAST_A_LIMIT, WITHIN_THE_LIMITS } from "./hostile";
import { expect, test } from "./playground";

test.use({ webgpu: false });

test("a project past a limit gets an error that names it", async ({ playground }) => {
  for (const [name, limit, files] of PAST_A_LIMIT) {
    await test.step(name, async () => {
      await playground.openNamed({ name, files: files() });
      await expect(playground.problems.first()).toHaveText(new RegExp(`^error: .*\\b${limit}`));
    });
  }
});

test("a project just within a limit compiles", async ({ playground }) => {
  for (const [name, files] of Object.entries(WITHIN_THE_LIMITS)) {
    await test.step(name, async () => {
      await playground.openNamed({ name, files: files() });
      await expect(playground.problems.and(playground.page.locator(".error"))).toHaveCount(0);
    });
  }
});
