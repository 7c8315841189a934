// The size and the frame rate that the user last chose, which outlast the dialog and the page.

const KEY = "passlab:recorder";

/** A size is absent while it follows the view's. */
export interface Choices {
  width?: number;
  height?: number;
  fps?: number;
}

export function lastChoices(): Choices {
  try {
    return { ...(JSON.parse(localStorage.getItem(KEY) ?? "{}") as Choices) };
  } catch {
    return {};
  }
}

export function keepChoices(choices: Choices): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(choices));
  } catch {
    // They are only a convenience.
  }
}
