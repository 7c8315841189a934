/** Reports an element's size in CSS pixels: now, and whenever it changes. */
export function observeSize(element: Element, report: (width: number, height: number) => void): void {
  new ResizeObserver(() => report(element.clientWidth, element.clientHeight)).observe(element);
}

/** Fills a canvas with RGBA bytes of its own size. */
export function putPixels(canvas: HTMLCanvasElement, rgba: Uint8Array): void {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context?.putImageData(new ImageData(new Uint8ClampedArray(rgba), canvas.width), 0, 0);
}

/**
 * Gives the time at which the GPU had done all that was submitted, or was lost. With `thenFrame` it answers only in the
 * animation frame after that, which saves a playing view one return to wasm.
 */
export async function workDone(queue: { onSubmittedWorkDone(): Promise<unknown> }, thenFrame: boolean): Promise<number> {
  await queue.onSubmittedWorkDone().catch(() => undefined);
  const time = performance.now();
  if (thenFrame) await new Promise(requestAnimationFrame);
  return time;
}
