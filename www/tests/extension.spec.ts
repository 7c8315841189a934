// The VS Code extension, in an editor that has only what it takes to tell whether the server is started.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, matchesGlob } from "node:path";
import { compileFunction } from "node:vm";
import { expect, test } from "@playwright/test";
import { buildSync } from "esbuild";
import { DIST } from "./hosting";

const FOLDER = `${DIST}/../app/vscode`;

interface Document {
  path: string;
  language: string;
}

/** Activates the extension with these files open. Gives a function that opens another, and the programs that it ran. */
function activate(open: Document[]) {
  const { outputFiles } = buildSync({ entryPoints: [`${FOLDER}/src/extension.ts`], bundle: true, platform: "node", packages: "external", write: false });
  const [programs, listeners]: [string[], ((document: Document) => void)[]] = [[], []];
  const ignore = () => undefined;
  const match = (filters: { language?: string; pattern?: string }[], { path, language }: Document) =>
    Number(filters.some((filter) => (filter.pattern ? matchesGlob(path, filter.pattern) : filter.language === language)));
  const standIns: Record<string, unknown> = {
    vscode: {
      commands: { registerCommand: ignore },
      languages: { match },
      window: { createOutputChannel: ignore },
      workspace: {
        isTrusted: true,
        textDocuments: open,
        getConfiguration: () => ({ get: ignore }),
        onDidChangeConfiguration: ignore,
        onDidGrantWorkspaceTrust: ignore,
        onDidOpenTextDocument: (listener: (document: Document) => void) => listeners.push(listener),
      },
    },
    "vscode-languageclient/node": {},
    "node:child_process": { execFile: (program: string) => programs.push(program) },
  };
  const module = { exports: {} as { activate(context: object): void } };
  const require = (name: string): unknown => standIns[name] ?? createRequire(`${FOLDER}/`)(name);
  Reflect.apply(compileFunction(outputFiles[0]!.text, ["module", "require", "__filename"]), undefined, [module, require, FOLDER]);
  module.exports.activate({ subscriptions: [] });
  return { programs, open: (document: Document) => listeners.forEach((listener) => listener(document)) };
}

test("a scene file alone starts the language server, and no other TOML file does", async () => {
  const scene = { path: "/Game/DShader/scene.toml", language: "toml" };
  const manifest = JSON.parse(readFileSync(`${FOLDER}/package.json`, "utf8")) as { activationEvents: string[]; contributes: { languages: { id: string; filenames?: string[] }[] } };
  const language = manifest.contributes.languages.find(({ filenames }) => filenames?.includes(basename(scene.path)));
  expect(manifest.activationEvents).toContain(`onLanguage:${language?.id}`);

  const [first, later] = [activate([scene]), activate([{ path: "/Game/Cargo.toml", language: "toml" }])];
  await expect.poll(() => first.programs).toEqual(["dsc"]);
  await new Promise(setImmediate);
  expect(later.programs).toEqual([]);
  later.open(scene);
  await expect.poll(() => later.programs).toEqual(["dsc"]);
});
