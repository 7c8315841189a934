// The manual's mdBook preprocessor. Its pipelines need none: embed.js makes them live, as on any site.
import { readFileSync } from "node:fs";
import { withGalleryEmbeds } from "./gallery";
import { withSearchWords } from "./search-words";

interface Chapter {
  content: string;
  sub_items: Item[];
}
type Item = string | { Chapter?: Chapter };

function visit(items: Item[]): void {
  for (const item of items) {
    if (typeof item === "string" || !item.Chapter) continue;
    item.Chapter.content = withGalleryEmbeds(withSearchWords(item.Chapter.content));
    visit(item.Chapter.sub_items);
  }
}

// mdBook first asks, with this argument, whether we support its renderer.
if (process.argv[2] !== "supports") {
  const [, book] = JSON.parse(readFileSync(0, "utf8")) as [unknown, { items: Item[] }];
  visit(book.items);
  process.stdout.write(JSON.stringify(book));
}
