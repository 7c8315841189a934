// What the user sees of a live folder: its state in the header, a bar for what needs attention, and both sides of a file.

import type { Version } from "./content";
import { align } from "./difference";
import type { Content } from "./host";

/** Why the folder as a whole is out of reach. */
export type Outage = { kind: "permission" | "gone" } | { kind: "other"; cause: string };

/** Why one file differs between the page and the disk. */
export interface Problem {
  kind: "conflict" | "encoding" | "unwritable" | "unreadable";
  name: string;
  page?: Content;
  disk?: Version;
  /** Of a failure, which is tried again. */
  cause?: string;
}

export interface Choices {
  keepDisk(problems: Problem[]): void;
  keepPage(problems: Problem[]): void;
  convert(problems: Problem[]): void;
  allow(): Promise<void>;
  leave(): Promise<void>;
}

interface State {
  outage?: Outage;
  problems: Problem[];
  isBusy: boolean;
}

const KINDS = ["conflict", "encoding", "unwritable", "unreadable"] as const;
/** How many unchanged lines are shown around a change. */
const CONTEXT = 3;
const MOST_ROWS = 2000;
/** Longer lines are cut. */
const MOST_COLUMNS = 2000;

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: (Node | string)[]): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** The second click of a double click would answer for the next file. */
function button(label: string, act: () => unknown): HTMLElement {
  return Object.assign(element("button", "", label), { onclick: ({ detail }: MouseEvent) => void (detail <= 1 && act()) });
}

function describe({ kind, name, cause }: Problem, others: number): string {
  const [files, them] = others > 0 ? [`${name} and ${others} more`, "them"] : [name, "it"];
  switch (kind) {
    case "conflict":
      return `${files} changed both here and on disk. Both versions are kept until you choose.`;
    case "encoding":
      return `${files} ${others > 0 ? "have" : "has"} bytes that are not UTF-8, which show as \ufffd. Writing your edits would replace those bytes, so they wait in this browser.`;
    case "unwritable":
      return `${files} could not be changed on disk: ${cause}. Your edits are kept in this browser, and are written as soon as that is possible.`;
    case "unreadable":
      return `${files} could not be read: ${cause}. The page leaves ${them} alone.`;
  }
}

/** Says so in the header for as long as a new folder is being read. */
export function whileReading<T>(folder: string, reading: Promise<T>): Promise<T> {
  const mark = Object.assign(element("span", "folder-mark", `Reading “${folder}”…`), { role: "status" });
  document.getElementById("folder-mark")?.append(mark);
  return reading.finally(() => mark.remove());
}

export class View {
  private readonly mark = element("span", "folder-mark");
  private readonly bar = element("div", "folder-bar");
  private readonly dialog = element("dialog", "comparison");
  private problems: Problem[] = [];
  /** What the bar says, so that it is built again only when that changes. */
  private said = "";
  /** What the dialog shows, which is also what its buttons decide. */
  private compared: Problem[] = [];

  constructor(
    private readonly folder: string,
    private readonly choices: Choices,
  ) {
    Object.assign(this.mark, { role: "status", ariaLabel: "Folder" });
    this.dialog.ariaLabel = "Both versions";
    document.getElementById("folder-mark")?.append(this.mark);
    document.getElementById("folder-bar")?.append(this.bar, this.dialog);
  }

  remove(): void {
    for (const part of [this.mark, this.bar, this.dialog]) part.remove();
  }

  show({ outage, problems, isBusy }: State): void {
    this.problems = outage ? [] : problems.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const [state, label] = outage ? ["failed", "Folder not connected"] : problems.length > 0 ? ["failed", "Folder differs"] : isBusy ? ["busy", "Syncing"] : ["live", "Live folder"];
    if (this.mark.textContent !== label) this.mark.textContent = label;
    this.mark.dataset.state = state;
    this.mark.title = `This project follows the folder “${this.folder}”, and your edits are written to it.`;

    const rows = outage ? [this.outageRow(outage)] : KINDS.flatMap((kind) => this.problemRow(kind));
    const said = rows.map((row) => row.textContent).join("\n");
    if (said !== this.said) this.bar.replaceChildren(...rows);
    this.said = said;

    if (!this.dialog.open) return;
    const now = this.ofKind(this.compared[0]!.kind);
    const isAsShown = (problem: Problem, index: number) => {
      const shown = this.compared[index]!;
      return problem.name === shown.name && problem.disk?.hash === shown.disk?.hash && (problem.page === shown.page || typeof problem.page === "object");
    };
    if (now.length !== this.compared.length || !now.every(isAsShown)) this.compare(now, this.dialog.querySelector("select")?.value);
  }

  private ofKind(kind: Problem["kind"]): Problem[] {
    return this.problems.filter((problem) => problem.kind === kind);
  }

  private row(text: string, ...buttons: HTMLElement[]): HTMLElement {
    return Object.assign(element("div", "", element("p", "", text), ...buttons), { role: "alert" });
  }

  private outageRow(outage: Outage): HTMLElement {
    const leave = button("Stop following it", () => this.choices.leave());
    const kept = "Your edits are kept in this browser";
    switch (outage.kind) {
      case "permission":
        return this.row(`The browser needs your permission to use the folder “${this.folder}”. ${kept} until then.`, button("Allow access", () => this.choices.allow()), leave);
      case "gone":
        return this.row(`The folder “${this.folder}” or its source root was moved or deleted. ${kept}, and are written if it comes back. Export gives you every file.`, leave);
      case "other":
        return this.row(`The folder “${this.folder}” cannot be followed: ${outage.cause}. ${kept}.`, leave);
    }
  }

  private problemRow(kind: Problem["kind"]): HTMLElement[] {
    const [first, ...others] = this.ofKind(kind);
    if (!first) return [];
    const buttons = kind === "unreadable" ? [] : [button("Compare", () => this.compare(this.ofKind(kind)))];
    if (kind === "encoding") buttons.push(button("Convert to UTF-8", () => this.choices.convert(this.ofKind(kind))));
    return [this.row(describe(first, others.length), ...buttons)];
  }

  /** Shows one of the files, all of which have the same kind of problem. */
  private compare(problems: Problem[], name?: string): void {
    const problem = problems.find((problem) => problem.name === name) ?? problems[0];
    if (!problem) return this.dialog.close();
    this.compared = problems;
    const list = element("select", "", ...problems.map(({ name }) => new Option(name, name, false, name === problem.name)));
    list.ariaLabel = "File";
    list.onchange = () => {
      this.compare(problems, list.value);
      this.dialog.querySelector("select")!.focus();
    };
    const side = (label: string, choose: (problems: Problem[]) => void) =>
      element("div", "", button(label, () => choose([problem])), ...(problems.length > 1 ? [button(`The same for all ${problems.length} files`, () => choose(problems))] : []));
    const pageSides = {
      conflict: () => side("Keep the page's version", (chosen) => this.choices.keepPage(chosen)),
      encoding: () => side("Convert to UTF-8", (chosen) => this.choices.convert(chosen)),
      unwritable: () => element("div", ""),
      unreadable: () => element("div", ""),
    };
    const close = button("Decide later", () => this.dialog.close());
    this.dialog.replaceChildren(
      element("div", "head", problems.length > 1 ? list : element("h2", "", problem.name), element("span", "spacer"), close),
      Object.assign(element("div", "sides", table(problem)), { tabIndex: 0, role: "group", ariaLabel: "Differences" }),
      element("div", "choices", pageSides[problem.kind](), side("Keep the disk's version", (chosen) => this.choices.keepDisk(chosen))),
      element("p", "muted", problem.kind === "conflict" ? "Undo brings back the version that you do not keep." : describe(problem, 0)),
    );
    if (!this.dialog.open) this.dialog.showModal();
    close.focus();
  }
}

function table({ page, disk }: Problem): HTMLElement {
  const linesOf = (content?: Content) => (typeof content === "string" ? content.split(/\r\n|\r|\n/) : []);
  const [left, right] = [linesOf(page), linesOf(disk?.content)];
  const heading = (place: string, content?: Content) => {
    const note = content === undefined ? ": deleted" : typeof content === "string" ? "" : `: ${content.length.toLocaleString()} bytes`;
    return Object.assign(element("th", "", place + note), { colSpan: 2 });
  };
  const cells = (lines: string[], index: number | undefined, className: string) =>
    index === undefined ? [element("td", ""), element("td", "")] : [element("td", "number", String(index + 1)), element("td", className, lines[index]!.slice(0, MOST_COLUMNS))];
  const note = (text: string) => element("tr", "", Object.assign(element("td", "gap", text), { colSpan: 4 }));

  const body = element("tbody", "");
  const rows = align(left, right);
  let skipped = 0;
  const endGap = () => {
    if (skipped > 0) body.append(note(`${skipped} ${skipped === 1 ? "line is" : "lines are"} the same`));
    skipped = 0;
  };
  for (const [index, row] of rows.entries()) {
    if (rows.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).every(({ isSame }) => isSame)) {
      skipped++;
      continue;
    }
    endGap();
    if (body.childElementCount >= MOST_ROWS) {
      body.append(note(`${rows.length - index} more lines are not shown`));
      break;
    }
    body.append(element("tr", "", ...cells(left, row.left, row.isSame ? "" : "ours"), ...cells(right, row.right, row.isSame ? "" : "theirs")));
  }
  endGap();
  if (rows.length > 0 && rows.every(({ isSame }) => isSame)) body.append(note("Only the line ends differ"));
  const columns = element("colgroup", "", ...["number", "", "number", ""].map((className) => element("col", className)));
  return element("table", "", columns, element("thead", "", element("tr", "", heading("In the page", page), heading("On disk", disk?.content))), body);
}
