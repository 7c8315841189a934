// What the benchmarks share.

import type { Page } from "@playwright/test";

export function percentiles(values: number[]): string {
  const sorted = values.toSorted((left, right) => left - right);
  const at = (share: number): string => sorted[Math.ceil(share * sorted.length) - 1]!.toFixed(1);
  return `median ${at(0.5)} ms, 99th percentile ${at(0.99)} ms, of ${values.length}`;
}

export function durations(page: Page, name: string): Promise<number[]> {
  return page.evaluate((name) => performance.getEntriesByName(name).map((entry) => entry.duration), name);
}
