// What the element and the page in its frame say to each other.

export type Theme = "light" | "dark";

/** The frame posts it with a port once its project is open. From then on it sends the project there after each change. */
export const GREETING = "passlab: open";

export interface ToFrame {
  theme: Theme;
  /** What an earlier frame of the same example sent last. Its view is left out after a change of the attributes. */
  earlier?: { project: unknown; withView: boolean };
}
