// The frames of a still or a clip, which `app/playground/src/viewport/engine/recorder.rs` draws.

export interface Source {
  start(width: number, height: number, time: number, delta: number): void;
  /** Without a time, the next frame is at the same one. */
  advance(time?: number): void;
  /** Gives whether the frame has history. */
  draw(read: false): Promise<boolean>;
  /** Gives its RGBA bytes. */
  draw(read: true): Promise<Uint8Array<ArrayBuffer>>;
  free(): void;
}

export interface Defaults {
  name: string;
  size: [number, number];
  time: number;
  settlingFrames: number;
}

export interface Take {
  width: number;
  height: number;
  /** The time of the first frame. */
  from: number;
  fps: number;
  count: number;
  settlingFrames: number;
}

/**
 * History settles a frame before the first, so that the first has both its history and its motion. Each frame is drawn
 * only when the last has been taken, so none is dropped, however slow the adapter or the encoder.
 */
export async function* frames(source: Source, take: Take, signal: AbortSignal, progress: (share: number, words: string) => void): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const { width, height, from, fps, count } = take;
  source.start(width, height, Math.max(0, from - 1 / fps), 1 / fps);
  const holds = (await source.draw(false)) ? take.settlingFrames : 0;
  for (let index = -holds; index < count; index++) {
    signal.throwIfAborted();
    const words = index < 0 ? `Settling history: ${holds + index} of ${holds}` : `Drawing frame ${index + 1} of ${count}`;
    progress((holds + index) / (holds + count), words);
    // Time 0 has no frame before it.
    source.advance(index < 0 || from + index === 0 ? undefined : from + index / fps);
    if (index < 0) await source.draw(false);
    else yield await source.draw(true);
  }
  progress(1, "Writing the file");
}
