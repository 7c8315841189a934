// What the tests share. There are two cheap ways to start:
//
// - `test.use({ webgpu: false })` hides WebGPU. Nothing is drawn, and all but the picture works.
// - `playground.open(...)` adds `?paused`, which draws one frame and then only what an action changes.
//
// It also adds `?unchecked`, as the check under Unreal's conditions draws at moments that a test does not choose.
// `test.use({ checks: true })` leaves that out.

import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readRecord, type SavedProject } from "./storage";

export { expect };

export const COMPILER = /\/compiler-\w+\.wasm$/;
export const ANSWERS = /\/compiler\.answers-/;
/** All that is downloaded after any picture. */
export const PARTS = /\/((page|compiler)\.[\w-]+\.wasm|editor-\w+\.js)$/;

export type Files = Record<string, string>;

export interface Link {
  files: Files;
  open?: string;
  [key: string]: unknown;
}

export function fragmentOf(link: Link): string {
  return `#v1=${deflateSync(JSON.stringify(link)).toString("base64url")}`;
}

export function linkIn(address: string): Link {
  return JSON.parse(inflateSync(Buffer.from(address.split("#v1=")[1]!, "base64url")).toString()) as Link;
}

export class Playground {
  readonly editor: Locator;
  /** What stands in for the editor until that has come. */
  readonly plainCode: Locator;
  /** The note that says which download is awaited. */
  readonly arrival: Locator;
  readonly problems: Locator;
  readonly notices: Locator;
  readonly canvas: Locator;
  /** Saved, Saving or Not saved. */
  readonly status: Locator;
  readonly undo: Locator;
  readonly redo: Locator;

  constructor(
    readonly page: Page,
    private readonly switches = "paused",
  ) {
    this.editor = page.locator(".cm-content");
    this.plainCode = page.locator(".plain-code:visible");
    this.arrival = page.locator(".arrival");
    this.problems = page.locator('[aria-label="Problems"] li');
    this.notices = page.getByRole("log", { name: "Notices" });
    this.canvas = page.locator('canvas[aria-label="Viewport"]');
    this.status = page.locator(".project-name").getByRole("status", { includeHidden: true });
    this.undo = page.getByRole("banner").getByRole("button", { name: "Undo" });
    this.redo = page.getByRole("banner").getByRole("button", { name: "Redo" });
  }

  /** Opens a link or a fragment, paused, and waits for its first compile. */
  async open(project: Link | string = ""): Promise<void> {
    await this.page.goto(`./?${this.switches}${typeof project === "string" ? project : fragmentOf(project)}`);
    await this.compiled();
  }

  /** As `open`, but also in a page that shows another project, from which the name tells it apart. */
  async openNamed(project: Link & { name: string }): Promise<void> {
    await this.page.goto(`./?${this.switches}${fragmentOf(project)}`);
    await expect(this.page.getByLabel("Project name")).toHaveValue(project.name);
    await expect(this.page.locator(".problems .tally:visible, .problems .failure").first()).toBeVisible();
    await this.compiled();
  }

  /** Stalls the compiler's download, or these, until the returned function is called. */
  async holdBack(files = COMPILER): Promise<() => void> {
    let release: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    await this.page.route(files, (route) => released.then(() => route.continue()));
    return () => release();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.compiled();
  }

  /** Waits until the list of problems is that of the present text. */
  async compiled(): Promise<void> {
    await expect(this.page.getByLabel("Project name")).not.toHaveValue("");
    await expect(this.page.locator('[aria-label="Problems"]')).toHaveAttribute("aria-busy", "false");
    expect(await this.page.getByText("The compiler stopped").allTextContents()).toEqual([]);
  }

  /** Waits until the paused picture is that of the present text and settings. */
  async drawn(): Promise<void> {
    await expect(this.canvas).toHaveAttribute("data-frame", /./, { timeout: 90_000 });
    await expect(this.canvas).toHaveAttribute("data-busy", "false", { timeout: 90_000 });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.button(menu).click();
    await this.page.locator(":popover-open .item").filter({ hasText: item }).first().click();
  }

  /** Selects the first occurrence of `text` in the open file, through the search panel. */
  async select(text: string): Promise<void> {
    await this.editor.press("Control+Home");
    await this.editor.press("Control+f");
    const field = this.page.getByPlaceholder("Find");
    await this.page.getByLabel("match case").check();
    await field.fill(text);
    await field.press("End");
    await field.press("Enter");
    await field.press("Escape");
    await expect(this.editor).toBeFocused();
  }

  async placeCursorAfter(text: string): Promise<void> {
    await this.select(text);
    await this.page.keyboard.press("ArrowRight");
  }

  /** Pastes `replacement` over the first occurrence of `text`. */
  async replace(text: string, replacement: string): Promise<void> {
    await this.select(text);
    await this.page.keyboard.insertText(replacement);
  }

  async append(text: string): Promise<void> {
    await this.editor.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  /** The address that Share puts on the clipboard. */
  async share(): Promise<string> {
    await this.button("Share").click();
    await expect(this.page.getByText("Link copied")).toBeVisible();
    await this.page.keyboard.press("Escape");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** The record that the address names, once every change has reached it. Empty before the first edit. */
  async record(): Promise<SavedProject> {
    await expect(this.status).not.toHaveText("Saving");
    return readRecord(this.page);
  }

  /** Its text files. */
  async saved(): Promise<Files> {
    return (await this.record()).files;
  }

  /** The project as this tab has it, saved or not, from the link that Share makes. */
  async shared(): Promise<Link> {
    await this.button("Share").click();
    const address = await this.page.getByLabel("Link", { exact: true }).inputValue();
    await this.page.keyboard.press("Escape");
    return linkIn(address);
  }

  /** Whether the page would ask before it closes. */
  asksBeforeClosing(): Promise<boolean> {
    return this.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  }

  async showTree(): Promise<Locator> {
    const tree = this.page.getByRole("navigation", { name: "Files" });
    if (!(await tree.isVisible())) await this.button("Sidebar").click();
    return tree;
  }

  async openFile(path: string): Promise<void> {
    await (await this.showTree()).getByTitle(path, { exact: true }).click();
  }

  async renameFile(from: string, to: string): Promise<void> {
    await (await this.showTree()).getByTitle(from, { exact: true }).press("F2");
    await this.page.getByLabel("New name").fill(to);
    await this.page.keyboard.press("Enter");
  }

  async drop(files: Record<string, Uint8Array | string>, target = this.editor): Promise<void> {
    const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")] as const);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files) transfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
      return transfer;
    }, encoded);
    await target.dispatchEvent("drop", { dataTransfer });
  }

  /** Opens a folder as a browser does that cannot follow one. */
  async importFolder(path: string): Promise<void> {
    await this.page.evaluate(() => Object.assign(window, { showDirectoryPicker: undefined }));
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.choose("Projects", "Open a folder")]);
    await chooser.setFiles(path);
  }

  /** Types a number into a field of a panel. */
  async enter(name: string, value: number): Promise<void> {
    await this.page.getByRole("spinbutton", { name, exact: true }).fill(String(value));
    await this.page.keyboard.press("Enter");
  }

  /** Opens a section of a panel, if it is folded. */
  async section(name: string): Promise<Locator> {
    const section = this.page.getByRole("group", { name, exact: true });
    if ((await section.getAttribute("open")) === null) await section.locator("summary").click();
    return section;
  }

  async download(start: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}

/** An exception or a panic in any tab fails the test. */
export const test = base.extend<{ webgpu: boolean; checks: boolean; playground: Playground }>({
  webgpu: [true, { option: true }],
  checks: [false, { option: true }],
  context: async ({ context, webgpu }, use) => {
    const errors: string[] = [];
    context.on("weberror", (error) => errors.push(String(error.error())));
    context.on("console", (message) => void (message.text().includes("panicked at") && errors.push(message.text())));
    if (!webgpu) await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
    await use(context);
    expect(errors).toEqual([]);
  },
  playground: ({ page, webgpu, checks }, use) => use(new Playground(page, webgpu && !checks ? "paused&unchecked" : "paused")),
});
