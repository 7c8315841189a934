// The dialog that saves a still or a clip. The page fetches this module when it is first opened.

import { download } from "../download";
import { element } from "../element";
import { keepChoices, lastChoices } from "./choices";
import { clip, still } from "./files";
import { type Defaults, frames, type Source, type Take } from "./source";

const LARGEST_SIDE = 8192;
/** A clip is put together in memory. */
const MOST_FRAMES = 36_000;
const CLIP_SECONDS = 4;

function field(label: string, value: number, min: number, max: number, step: string): [HTMLElement, HTMLInputElement] {
  const input = Object.assign(element("input", ""), { type: "number", required: true, value, min, max, step });
  return [element("label", "", label, input), input];
}

export function open(source: Source, { name, size, time, settlingFrames }: Defaults): void {
  const start = Number(time.toFixed(4));
  const last = lastChoices();
  const fields = [
    field("Width", last.width ?? size[0], 1, LARGEST_SIDE, "1"),
    field("Height", last.height ?? size[1], 1, LARGEST_SIDE, "1"),
    field("Time in seconds", start, 0, 100_000, "any"),
    field("End of the clip", start + CLIP_SECONDS, 0, 100_000, "any"),
    field("Frames a second", last.fps ?? 60, 1, 120, "1"),
  ];
  const values = () => fields.map(([, input]) => input.valueAsNumber) as [number, number, number, number, number];
  const resize = Object.assign(element("button", "", `Use the view's size, ${size.join(" × ")}`), { type: "button" });
  const [saveStill, saveClip] = ["Save a still", "Record a clip"].map((label) => element("button", "", label));
  const close = Object.assign(element("button", "quiet", "Close"), { type: "button" });
  const progress = Object.assign(element("progress", ""), { hidden: true, ariaLabel: "Progress" });
  const stage = element("p", "muted");
  const failure = Object.assign(element("p", ""), { role: "alert" });
  const form = element("form", "", element("h2", "", "A still or a clip of the final picture"), ...fields.map(([label]) => label).toSpliced(2, 0, resize), progress, stage, failure, element("footer", "", saveStill!, saveClip!, close));
  const dialog = Object.assign(element("dialog", "recorder", form), { ariaLabel: "A still or a clip" });
  let job: { stop: AbortController; done: Promise<void> } | undefined;

  const showProgress = (share: number, words: string) => {
    [progress.value, progress.ariaValueText, stage.textContent] = [share, words, words];
  };
  const save = async (isClip: boolean, signal: AbortSignal) => {
    const [width, height, from, to, fps] = values();
    const count = isClip ? Math.round((to - from) * fps) : 1;
    if (count < 1) throw new Error("the clip must end after its time");
    if (count > MOST_FRAMES) throw new Error(`that is ${count} frames, and the limit is ${MOST_FRAMES}`);
    // Video has one colour for each square of four pixels.
    const even = (side: number) => (isClip ? side + (side % 2) : side);
    const take: Take = { width: even(width), height: even(height), from, fps, count, settlingFrames };
    const bytes = await (isClip ? clip : still)(frames(source, take, signal, showProgress), take);
    signal.throwIfAborted();
    download(`${name}.${isClip ? "mp4" : "png"}`, bytes);
  };
  const showBusy = (isBusy: boolean) => {
    [saveStill!.disabled, saveClip!.disabled, progress.hidden] = [isBusy, isBusy, !isBusy];
    showProgress(0, isBusy ? "Starting" : "");
    close.textContent = isBusy ? "Cancel" : "Close";
    close.focus();
  };
  const remember = () => {
    const [width, height, , , fps] = values();
    if (form.checkValidity()) keepChoices(width === size[0] && height === size[1] ? { fps } : { width, height, fps });
  };
  form.oninput = remember;
  resize.onclick = () => {
    size.forEach((side, axis) => (fields[axis]![1].valueAsNumber = side));
    remember();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const stop = new AbortController();
    const report = (error: Error) => void (stop.signal.aborted || (failure.textContent = `Nothing was saved: ${error.message}.`));
    failure.textContent = "";
    showBusy(true);
    job = { stop, done: save(event.submitter === saveClip, stop.signal).catch(report).finally(() => ((job = undefined), showBusy(false))) };
  };
  close.onclick = () => (job ? job.stop.abort() : dialog.close());
  dialog.onclose = async () => {
    job?.stop.abort();
    dialog.remove();
    await job?.done;
    source.free();
  };
  document.body.appendChild(dialog).showModal();
}
