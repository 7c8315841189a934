// What the build wrote into index.html.

export interface ModuleFiles {
  script: string;
  wasm: string;
  /** The bytes of `wasm`. A compressed response does not tell them. */
  size: number;
  /** The wasm files that it loads later. */
  parts: string[];
}

export interface Site {
  page: ModuleFiles;
  compiler: ModuleFiles;
  media: ModuleFiles;
  /** CodeMirror. */
  editor: string;
  /** Each base of a scene, precompiled. The first is the default. */
  bases: Record<string, string>;
  /** The code of a live folder, and the worker that watches one. */
  folder: { script: string; watcher: string };
  /** The code and the styles of the Trace panel. */
  trace: { script: string; styles: string };
  /** The code that saves a still or a clip. */
  recorder: string;
  examples: { id: string; title: string; summary: string; project: string; precompiled: string; thumbnail?: string }[];
  /** The first example's project, so that the first screen waits for no further download. */
  firstProject: string;
  templates: { title: string; summary: string; files: Record<string, string> }[];
}

export const site = JSON.parse(document.getElementById("site")!.textContent) as Site;
