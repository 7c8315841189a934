// The types of the <passlab-example> element, which embed.js defines.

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
  /** Leaves out the code, and with `picture` the sliders too. */
  layout: "picture" | "sliders" | null;
  /** The buffer that it opens on, in place of the picture. */
  buffer: string | null;
  /** Opens on the comparison with and without the pipeline. */
  wipe: boolean;
  /** Without it, the example follows the page. */
  theme: "light" | "dark" | null;
  /** The files that get no tab: paths with commas between them, or `*`. */
  hiddenFiles: string | null;
  /** The files that the reader cannot change: paths with commas between them, or `*`. */
  readonlyFiles: string | null;
}

/** The attributes, as a template writes them. */
interface PasslabExampleAttributes
  extends Partial<
    Pick<PasslabExampleElement, "src" | "example" | "file" | "open" | "poster" | "conditions" | "paused" | "layout" | "buffer" | "wipe" | "theme">
  > {
  height?: string | number | null;
  "hidden-files"?: string | null;
  "readonly-files"?: string | null;
}

interface HTMLElementTagNameMap {
  "passlab-example": PasslabExampleElement;
}
