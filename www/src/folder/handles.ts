// From paths to handles. The page and the watcher both use it.

export const join = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf("/")));
export const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** A `catch` handler for a file or a folder that need not exist. */
export function unlessMissing(error: unknown): undefined {
  if (!(error instanceof Error && ["NotFoundError", "TypeMismatchError"].includes(error.name))) throw error;
}

export async function folderAt(top: FileSystemDirectoryHandle, path: string, create = false): Promise<FileSystemDirectoryHandle> {
  for (const part of path ? path.split("/") : []) top = await top.getDirectoryHandle(part, { create });
  return top;
}

export async function fileAt(top: FileSystemDirectoryHandle, path: string, create = false): Promise<FileSystemFileHandle> {
  return (await folderAt(top, parentOf(path), create)).getFileHandle(lastPart(path), { create });
}

export async function entriesOf(folder: FileSystemDirectoryHandle): Promise<(FileSystemDirectoryHandle | FileSystemFileHandle)[]> {
  const entries: FileSystemHandle[] = [];
  for await (const entry of folder.values()) entries.push(entry);
  return entries as (FileSystemDirectoryHandle | FileSystemFileHandle)[];
}

/** Some disks keep times this coarse, in milliseconds, so a file may change again without a new time. */
const TIME_STEP = 2000;

/** Whether the file's time and size are sure to change when its content does. */
export const isAtRest = (file: File) => Math.abs(Date.now() - file.lastModified) > TIME_STEP;
export const stampOf = (file: File) => `${file.lastModified} ${file.size}`;

/** One by one, the waits would be most of the time. */
const AT_ONCE = 64;

export async function forEach<T>(items: Iterable<T>, act: (item: T) => Promise<unknown>): Promise<void> {
  const list = [...items];
  for (let start = 0; start < list.length; start += AT_ONCE) await Promise.all(list.slice(start, start + AT_ONCE).map(act));
}
