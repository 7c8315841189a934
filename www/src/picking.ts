// Files that the user drops on the page or chooses in a dialog.

export interface Picked {
  path: string;
  size: number;
  read(): Promise<Uint8Array>;
}

/** Of one drop, counting those that are of no use to a project. */
const MOST_ENTRIES = 100_000;

function picked(path: string, file: File): Picked {
  return { path, size: file.size, read: async () => new Uint8Array(await file.arrayBuffer()) };
}

export function pickFiles(folder: boolean): Promise<Picked[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory: folder });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])].map((file) => picked(file.webkitRelativePath || file.name, file)));
    input.oncancel = () => resolve([]);
    input.click();
  });
}

async function walk(entry: FileSystemEntry, found: Picked[]): Promise<void> {
  if (found.length >= MOST_ENTRIES) throw new Error(`the folder holds more than ${MOST_ENTRIES} files; drop just its DShader folder`);
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push(picked(entry.fullPath.slice(1), file));
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    await Promise.all(batch.map((child) => walk(child, found)));
  }
}

async function readDrop(transfer: DataTransfer): Promise<Picked[]> {
  // The items are gone once the event has returned, so they are all taken before the first await.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Picked[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, found);
    else if (file) found.push(picked(file.name, file));
  }
  return found;
}

const held: Promise<Picked[]>[] = [];
let dropped = (files: Promise<Picked[]>): void => {
  // The import reports a failure.
  files.catch(() => undefined);
  held.push(files);
  document.body.classList.add("holds-drop");
};

/** `take` also gets what was dropped while the page was loading. */
export function takeDrops(take: typeof dropped): void {
  dropped = take;
  document.body.classList.remove("holds-drop");
  for (const files of held.splice(0)) take(files);
}

/** Listens before the editor does, which would paste a dropped file into the open one. */
export function watchDrops(): void {
  const listen = (type: "dragover" | "dragleave" | "drop", handle?: (transfer: DataTransfer) => void) => {
    const listener = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragover");
      handle?.(event.dataTransfer);
    };
    addEventListener(type, listener, { capture: true });
  };
  listen("dragover");
  listen("dragleave");
  listen("drop", (transfer) => dropped(readDrop(transfer)));
}
