// Reads the gallery and the templates from their folders.

import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";

export interface Example {
  id: string;
  title: string;
  summary: string;
  /** The JSON of a link. */
  project: string;
  thumbnail?: Buffer;
}

export interface Template {
  title: string;
  summary: string;
  files: Record<string, string>;
}

const THUMBNAIL = "thumbnail.png";
const TEMPLATES = { "post-process": "Post-process", "mesh-mask": "Mesh mask", compute: "Compute" };

/** With forward slashes. Hidden files are left out, as many hosts refuse to serve them. */
export function filesIn(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => path.replaceAll(sep, "/"));
  return paths.filter((path) => !/(^|\/)\./.test(path) && statSync(join(folder, path)).isFile()).sort();
}

function readProject(folder: string): { files: Record<string, string>; assets: Record<string, string> } {
  const files: Record<string, string> = {};
  const assets: Record<string, string> = {};
  for (const path of filesIn(folder).filter((path) => path !== THUMBNAIL)) {
    const bytes = readFileSync(join(folder, path));
    if (isUtf8(bytes) && !/\.(gltf|bin)$/.test(path)) files[path] = bytes.toString();
    else assets[path] = bytes.toString("base64");
  }
  return { files, assets };
}

export function readExamples(folder: string): Example[] {
  type Entry = Pick<Example, "id" | "title" | "summary"> & { open: string };
  const index = JSON.parse(readFileSync(join(folder, "index.json"), "utf8")) as Entry[];
  return index.map(({ id, title, summary, ...link }) => {
    const thumbnail = join(folder, id, THUMBNAIL);
    const project = JSON.stringify({ ...readProject(join(folder, id)), ...link, name: title });
    return { id, title, summary, project, thumbnail: existsSync(thumbnail) ? readFileSync(thumbnail) : undefined };
  });
}

/** A template's summary is the first sentence of its pipeline's opening comment. */
export function readTemplates(folder: string): Template[] {
  return Object.entries(TEMPLATES).map(([id, title]) => {
    const { files } = readProject(join(folder, id));
    const pipeline = Object.entries(files).find(([path]) => path.endsWith(".dsp"))?.[1] ?? "";
    return { title, summary: /^\/\/ *(.*?\.)\s/.exec(pipeline)?.[1] ?? "", files };
  });
}
