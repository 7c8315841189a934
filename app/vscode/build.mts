// Bundles the extension, and packs it as `target/release/passlab.vsix`: a zip with two manifests beside its files.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { strToU8, zipSync } from "fflate";
import manifest from "./package.json" with { type: "json" };

const here = import.meta.dirname;
const repository = join(here, "../..");
const version = /^version = "(.*)"/m.exec(readFileSync(join(repository, "Cargo.toml"), "utf8"))![1]!;

const { outputFiles, metafile } = buildSync({
  absWorkingDir: repository,
  entryPoints: [join(here, "src/extension.ts")],
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  write: false,
  metafile: true,
});

/** The licences of the bundled packages ask to be shipped with them. */
function licences(): string {
  const packages = new Set(Object.keys(metafile.inputs).flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const of = (folder: string) =>
    readdirSync(join(repository, folder))
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(repository, folder, name), "utf8")}`);
  return [...packages].flatMap(of).join("\n\n");
}

const packageManifest = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description>${manifest.description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/></Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
    <Asset Type="Microsoft.VisualStudio.Services.Content.Details" Path="extension/README.md" Addressable="true"/>
  </Assets>
</PackageManifest>
`;

const types = { vsixmanifest: "text/xml", json: "application/json", cjs: "text/javascript", md: "text/markdown", txt: "text/plain" };
const contentTypes = `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
${Object.entries(types).map(([extension, type]) => `  <Default Extension=".${extension}" ContentType="${type}"/>`).join("\n")}
</Types>
`;

const files: Record<string, Uint8Array> = {
  "extension.vsixmanifest": strToU8(packageManifest),
  "[Content_Types].xml": strToU8(contentTypes),
  "extension/package.json": strToU8(JSON.stringify({ ...manifest, version }, null, 2)),
  "extension/extension.cjs": outputFiles[0]!.contents,
  "extension/ThirdPartyNotices.txt": strToU8(licences()),
};
for (const name of ["README.md", "dreamshader.tmLanguage.json", "language-configuration.json"]) {
  files[`extension/${name}`] = readFileSync(join(here, name));
  // VS Code ignores a broken grammar without a word.
  if (name.endsWith(".json")) JSON.parse(readFileSync(join(here, name), "utf8"));
}

const folder = join(repository, "target/release");
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "passlab.vsix"), zipSync(files));
