// Which keys are undone together. The history itself is the project's, in Rust.

import type { Transaction } from "@codemirror/state";

export const PAUSE_MS = 500;

export class UndoSteps {
  private lastKey = -Infinity;

  /** A run of typing or deleting ends at a pause, at a move of the cursor, and at any other change. */
  continues(transactions: readonly Transaction[]): boolean {
    const changes = transactions.filter((change) => change.docChanged);
    const isKey = changes.length > 0 && changes.every((change) => change.isUserEvent("input.type") || change.isUserEvent("delete"));
    const isComposing = changes.some((change) => change.isUserEvent("input.type.compose") && !change.isUserEvent("input.type.compose.start"));
    const continues = isKey && (isComposing || performance.now() - this.lastKey < PAUSE_MS);
    this.lastKey = isKey ? performance.now() : -Infinity;
    return continues;
  }

  end(): void {
    this.lastKey = -Infinity;
  }
}
