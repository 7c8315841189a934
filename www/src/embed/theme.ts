// Tells whether the page round an element is light or dark.
//
// Every generator marks its theme in a way of its own, but all of them change the colour of their text.

import type { Theme } from "./messages";

/** The transition is there for its event, which is the only notice that an inherited colour gives of a change. */
export const PROBE_STYLE = "span { position: absolute; width: 1px; height: 1px; visibility: hidden; transition: color 1ms; }";

let paint: OffscreenCanvasRenderingContext2D | undefined;

/** A canvas reads every notation of a colour. */
function isLight(color: string): boolean {
  paint ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true })!;
  paint.reset();
  paint.fillStyle = color;
  paint.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = paint.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

export class ThemeProbe {
  readonly element = document.createElement("span");

  constructor(changed: () => void) {
    this.element.ontransitionend = this.element.ontransitioncancel = changed;
    // Nothing makes a transition while it is not displayed, as in a closed tab.
    new ResizeObserver(changed).observe(this.element);
  }

  get theme(): Theme {
    return isLight(getComputedStyle(this.element).color) ? "dark" : "light";
  }
}
