// Which code blocks of a page make which example. app/cli/src/markdown/examples.rs has the same rules, and
// app/cli/tests/cli/markdown/ holds both to one page.

export interface Block {
  language: string;
  /** The words after the language on the fence. Only mdBook keeps them. */
  fenceWords: string[];
  text: string;
}

export interface Example<B extends Block> {
  /** The block that it stands in for. */
  block: B;
  /** The pipeline comes first. */
  files: Map<string, Source<B>>;
  options: Map<string, string>;
}

interface Source<B extends Block> {
  block: B;
  place: number;
  path: string;
  text: string;
  options: Map<string, string>;
  /** What another file may call it. */
  names: string[];
}

export const DEFAULT_FILE = "CP_Example.dsp";
/** Options are a comment, because the text is all that every generator keeps of a block. */
const OPTIONS = /^[ \t]*(?:\/\/|#)[ \t]*passlab:(.*)\n?/;
const EXPORT = /(?:^|\s)export\s+\S+\s+(\w+)/;

function sourceOf<B extends Block>(block: B, place: number): Source<B> | undefined {
  const comment = OPTIONS.exec(block.text);
  const words = [...block.fenceWords.filter((word) => /^conditions(=|$)/.test(word)), ...(comment?.[1]?.match(/\S+/g) ?? [])];
  const options = new Map(words.map((word) => [word.split("=", 1)[0]!, word.replace(/^[^=]*=?/, "")]));
  const text = block.text.slice(comment?.[0].length ?? 0);
  const exported = EXPORT.exec(text)?.[1];
  const implied = block.language === "dsp" ? DEFAULT_FILE : block.language === "dss" && exported && `${exported}.dss`;
  const path = options.get("file") || implied;
  if (!path || options.has("off")) return undefined;
  const name = path.slice(path.lastIndexOf("/") + 1);
  const names = [name, name.replace(/\.[^.]*$/, ""), ...(exported && path.endsWith(".dss") ? [exported] : [])];
  return { block, place, path, text, options, names };
}

const isPipeline = (source: Source<Block>): boolean => source.path.endsWith(".dsp");
const projectOf = (source: Source<Block>): string | undefined => source.options.get("project");
const mentions = (text: string, name: string): boolean => text.includes(`"${name}"`) || text.includes(`/${name}"`);

function filesOf<B extends Block>(pipeline: Source<B>, sources: Source<B>[]): Map<string, Source<B>> {
  const files = new Map([[pipeline.path, pipeline]]);
  const add = (source: Source<B>) => files.has(source.path) || files.set(source.path, source);
  const project = projectOf(pipeline);
  if (project !== undefined) sources.filter((source) => projectOf(source) === project).forEach(add);

  // A page may show a file more than once, as it grows.
  const distance = (source: Source<Block>) => Math.abs(source.place - pipeline.place);
  const shared = sources.filter((source) => projectOf(source) === undefined && !isPipeline(source));
  shared.sort((a, b) => distance(a) - distance(b) || b.place - a.place);
  // The loop also visits the files that it adds.
  for (const { text } of files.values()) shared.filter(({ names }) => names.some((name) => mentions(text, name))).forEach(add);
  return files;
}

export function examplesOf<B extends Block>(blocks: B[]): Example<B>[] {
  const sources = blocks.flatMap((block, place) => sourceOf(block, place) ?? []);
  const pipelines = sources.filter(isPipeline);
  const leads = (pipeline: Source<B>) =>
    projectOf(pipeline) === undefined || pipeline === pipelines.find((other) => projectOf(other) === projectOf(pipeline));
  return pipelines.filter(leads).map((pipeline) => ({ block: pipeline.block, files: filesOf(pipeline, sources), options: pipeline.options }));
}
