// The types of the <passlab-example> element, which embed.js defines. A site has this file as embed.d.ts.

/** Each property reflects the attribute of its name, and is `null` without it. */
interface PasslabExampleElement extends HTMLElement {
  /** A playground link. Only its fragment is used. */
  src: string | null;
  /** The id of an example in the gallery. */
  example: string | null;
  /** The name of the element's own text. */
  file: string | null;
  /** Which of several files the editor shows. */
  open: string | null;
  /** A picture to show before the example loads, and where there is no WebGPU. */
  poster: string | null;
  /** In CSS pixels. */
  get height(): string | null;
  set height(pixels: string | number | null);
  /** Shows the switches of Unreal's conditions, and lists those that start on: `padded`, `offset` and `garbage`. */
  conditions: string | null;
  /** Starts with time stopped. */
  paused: boolean;
}

interface HTMLElementTagNameMap {
  "passlab-example": PasslabExampleElement;
}
