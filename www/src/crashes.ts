// Notices that a project took its tab down.
//
// A tab marks the project that it shows, and removes the mark when it is hidden or closed. It also holds a lock,
// which the browser frees however the tab ends. So a mark with no lock was left by a tab that died.

import { readText, writeText } from "./storage";

let running: { key: string; release: () => void } | undefined;

const keyOf = (project: string) => `passlab:running:${project}`;

function setMark(isSet: boolean): void {
  try {
    if (running) writeText(running.key, isSet ? "1" : undefined);
  } catch {
    // The page reports broken storage when it saves.
  }
}

export async function crashedBefore(project: string): Promise<boolean> {
  const key = keyOf(project);
  return readText(key) !== undefined && !(await navigator.locks.query()).held?.some((lock) => lock.name === key);
}

export function markRunning(project: string): void {
  setMark(false);
  running?.release();
  // Without a secure context there are no locks, and no WebGPU to take a tab down either.
  if (!isSecureContext) return;
  const key = keyOf(project);
  const released = new Promise<void>((release) => (running = { key, release }));
  navigator.locks.request(key, { mode: "shared" }, () => released).catch(() => setMark(false));
  setMark(!document.hidden);
}

addEventListener("pagehide", () => setMark(false));
document.addEventListener("visibilitychange", () => setMark(!document.hidden));
