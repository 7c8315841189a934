// What `app/playground/src/bridge.rs` imports.

import { element } from "./element";
import { fetchFile } from "./fetching";
import type { Defaults, Source } from "./record/source";
import { keepTrying } from "./retry";
import { loadScript } from "./scripts";
import { site } from "./site";

export * from "./canvas";
export { crashedBefore, markRunning } from "./crashes";
export { download } from "./download";
export { answersDownloaded, compilerProgress, loadBackdrop, pictureDownloaded, reportPartsLoaded, takePrecompiled } from "./downloads";
export { greetElement, reportToElement } from "./embed/inside";
export * from "./folders";
export { idleMoment, millisecondsSinceInput } from "./idle";
export { pickFiles, takeDrops } from "./picking";
export * from "./plain-code";
export * from "./records";
export { watchFailures } from "./retry";
export { shrinkImage } from "./shrink";
export { isStoragePersistent, readText, storedKeys, writeText } from "./storage";
export * from "./tracing";
export { watchUndoKeys } from "./undo-keys";
export { callWorker, measureCompile } from "./worker";

export let CodeEditor: typeof import("./editor/editor").CodeEditor;

export async function loadEditor(): Promise<void> {
  ({ CodeEditor } = await loadScript<typeof import("./editor/editor")>("The editor", site.editor));
}

export function catalog(): string {
  return JSON.stringify(site);
}

export async function loadExample(id: string, isWanted: () => boolean): Promise<string> {
  const example = site.examples.find((example) => example.id === id);
  if (!example) throw new Error(`there is no example named “${id}”`);
  if (example === site.examples[0]) return site.firstProject;
  return (await keepTrying(`The example “${example.title}”`, () => fetchFile(example.project), isWanted)).text();
}

/** After a panic the page may no longer save, so it must not go on taking edits as if it did. */
export function reportPanic(message: string): void {
  if (document.querySelector("dialog.refusal")) return;
  const reload = element("button", "primary", "Reload");
  reload.onclick = () => location.reload();
  const advice = element("p", "", "This is a bug in Passlab. Reloading brings back everything that was saved.");
  const dialog = element("dialog", "refusal", element("h2", "", "The page has stopped"), advice, element("code", "muted", message), reload);
  document.body.appendChild(dialog).showModal();
}

export async function openRecorder(source: Source, defaults: Defaults): Promise<void> {
  const { open } = await loadScript<typeof import("./record/index")>("The recorder", site.recorder);
  open(source, defaults);
}

export function showImage(image: HTMLImageElement, bytes: Uint8Array<ArrayBuffer>): void {
  image.src = URL.createObjectURL(new Blob([bytes]));
  image.onload = image.onerror = () => URL.revokeObjectURL(image.src);
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

export function formatTime(milliseconds: number): string {
  return new Date(milliseconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** Under its button, or over one that is low in the window, and toward the middle of the window. A narrow window gives it the whole width. */
export function placePopover(popover: HTMLElement, anchor: Element): void {
  const margin = 8;
  const { left, right, top, bottom } = anchor.getBoundingClientRect();
  const [before, after] = [left, innerWidth - right];
  const offset = innerWidth < 600 ? margin : Math.max(margin, Math.min(before, after));
  const isOver = top > innerHeight - bottom;
  Object.assign(popover.style, {
    top: isOver ? "auto" : `${bottom + 4}px`,
    bottom: isOver ? `${innerHeight - top + 4}px` : "",
    left: before <= after ? `${offset}px` : "",
    right: before <= after ? "" : `${offset}px`,
    maxWidth: `${innerWidth - offset - margin}px`,
    maxHeight: `${(isOver ? top : innerHeight - bottom) - 2 * margin}px`,
  });
}

/** Inside an iframe, the observer measures against the outermost window. */
export function watchVisibility(changed: (visible: boolean) => void): void {
  let inSight = true;
  const report = () => changed(inSight && !document.hidden);
  document.addEventListener("visibilitychange", report);
  new IntersectionObserver((entries) => {
    inSight = entries.at(-1)!.isIntersecting;
    report();
  }).observe(document.documentElement);
}
