// The part of an embed that runs in its frame, and talks to the element.

import { dropUnnamedFiles } from "../cache";
import { site } from "../site";
import { GREETING, type ToFrame } from "./messages";

/** The view changes after these, with no change of the project. */
const ACTIONS = ["pointerup", "click", "keyup", "change", "wheel"];

let report: (() => void) | undefined;

function setTheme(theme: string | null): void {
  if (theme === "light" || theme === "dark") document.documentElement.style.colorScheme = theme;
}

export function greetElement(snapshot: () => unknown, resume: (project: unknown, withView: boolean) => void): void {
  const { port1: port, port2: theirs } = new MessageChannel();
  port.onmessage = ({ data: { theme, earlier } }: MessageEvent<ToFrame>) => {
    setTheme(theme);
    // A plain iframe gets no answer, and so reports nothing.
    report = () => port.postMessage(snapshot());
    if (earlier) resume(earlier.project, earlier.withView);
  };
  parent.postMessage(GREETING, "*", [theirs]);
}

/** Waits only for the change that is under way to end. A timer can starve behind keys, and the frame may go at any moment. */
export function reportToElement(): void {
  if (report) queueMicrotask(report);
}

const switches = new URLSearchParams(location.search);
if (switches.has("embed")) {
  setTheme(switches.get("theme"));
  for (const action of ACTIONS) addEventListener(action, () => setTimeout(reportToElement), { capture: true, passive: true });
  // The cache may be switched off.
  dropUnnamedFiles(JSON.stringify(site)).catch(() => undefined);
}
