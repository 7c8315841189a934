// An mdBook preprocessor: it turns the manual's pipelines and gallery pictures into live embeds.
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

interface Chapter {
  content: string;
  sub_items: Item[];
}
type Item = string | { Chapter?: Chapter };

const FENCE = /^```(dsp|dss)( [^\n]*)?\n(.*?)^```$/gms;
/** What may follow a fence's language: `conditions` for the switches, or `conditions=padded,offset` to start with some on. */
const FENCE_OPTION = /^conditions(?:=([a-z,]+))?$/;
const GALLERY_LINK = /^\[.*\]\(\.\.\/www\/examples\/([\w-]+)\/\)$/gm;

/** The page's materials, by the name that each exports. */
function materialsOf(page: string): Map<string, string> {
  const materials = new Map<string, string>();
  for (const [, language, , text = ""] of page.matchAll(FENCE)) {
    const name = /export\s+void\s+(\w+)/.exec(text)?.[1];
    if (language === "dss" && name) materials.set(name, text);
  }
  return materials;
}

function linkOf(pipeline: string, materials: Map<string, string>): string {
  const open = "CP_Example.dsp";
  const files: Record<string, string> = { [open]: pipeline };
  for (const [name, text] of materials) {
    if (pipeline.includes(`"${name}"`)) files[`${name}.dss`] = text;
  }
  return `#v1=${deflateSync(JSON.stringify({ files, open })).toString("base64url")}`;
}

function attributesOf(option: string): string {
  if (!option) return "";
  const match = FENCE_OPTION.exec(option);
  if (!match) throw new Error(`a dsp fence takes only "conditions" or "conditions=NAME,NAME", not "${option}"`);
  return ` conditions="${match[1] ?? ""}"`;
}

function withEmbeds(page: string): string {
  const materials = materialsOf(page);
  const embed = (attributes: string): string => `<div><passlab-example ${attributes}></passlab-example></div>`;
  const live = page
    .replace(FENCE, (fence, language: string, option: string | undefined, text: string) =>
      language === "dsp" ? embed(`src="${linkOf(text, materials)}"${attributesOf(option?.trim() ?? "")}`) : fence,
    )
    .replace(GALLERY_LINK, (_, id: string) => embed(`example="${id}" poster="../examples/${id}/thumbnail.png"`));
  return live === page ? page : `${live}\n\n<script src="../embed.js" defer></script>\n`;
}

function visit(items: Item[]): void {
  for (const item of items) {
    if (typeof item === "string" || !item.Chapter) continue;
    item.Chapter.content = withEmbeds(item.Chapter.content);
    visit(item.Chapter.sub_items);
  }
}

// mdBook first asks, with this argument, whether we support its renderer.
if (process.argv[2] !== "supports") {
  const [, book] = JSON.parse(readFileSync(0, "utf8")) as [unknown, { items: Item[] }];
  visit(book.items);
  process.stdout.write(JSON.stringify(book));
}
