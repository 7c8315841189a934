// mdBook's search splits text only at spaces and hyphens, and matches only the start of a word. So each section gets
// the later parts of `PostProcess.AfterTonemap` and of `DSH7305` as hidden words.

const LATER_PART = /(?<=[A-Za-z]\.)[A-Z]\w+|(?<=\b(?:DSH|PL))\d{4}\b/g;
const FENCE_OR_HEADING = /^(`{3,}).*\n[^]*?^\1$|^#+ /gm;

function withWords(section: string): string {
  const words = new Set(section.match(LATER_PART));
  return words.size > 0 ? `${section}\n<div hidden> ${[...words].join(" ")} </div>\n\n` : section;
}

export function withSearchWords(page: string): string {
  const headings = [...page.matchAll(FENCE_OR_HEADING)].filter(([, fence]) => !fence);
  const starts = [0, ...headings.map(({ index }) => index)];
  return starts.map((start, place) => withWords(page.slice(start, starts[place + 1]))).join("");
}
