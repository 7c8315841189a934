// Opens a pipeline in the playground. The link holds its files as the editor has them, saved or not.

import { env, UIKind, Uri, workspace } from "vscode";
import type { Server } from "./server";

export async function linkTo(server: Server, file: Uri | undefined): Promise<string> {
  if (file?.scheme !== "file") throw new Error("open a .dsp file that is on disk first");
  const site = workspace.getConfiguration("passlab").get("playgroundUrl", "").trim().replace(/#.*/, "");
  if (!/^https?:\/\//i.test(site)) throw new Error("the setting passlab.playgroundUrl must start with http:// or https://");
  const client = await server.client();
  if (!client) throw new Error("dsc is not running");
  return site + (await client.sendRequest<string>("dsc/linkFragment", { textDocument: { uri: file.toString() } }));
}

export async function openInBrowser(link: string, storage: Uri): Promise<void> {
  let address = Uri.parse(link);
  // An editor in a browser turns a local address into that of its proxy, and may drop the fragment as it does.
  if (env.uiKind === UIKind.Web) address = (await env.asExternalUri(address.with({ fragment: "" }))).with({ fragment: address.fragment });
  if (process.platform !== "win32" || env.remoteName) return void (await env.openExternal(address));
  // Windows opens no address of more than about 2,000 characters, so a page on disk leads there.
  const page = Uri.file(Uri.joinPath(storage, "playground.html").fsPath);
  const script = `location.replace(${JSON.stringify(link).replaceAll("<", "\\u003c")})`;
  await workspace.fs.writeFile(page, Buffer.from(`<!doctype html><meta charset="utf-8"><script>${script}</script>`));
  await env.openExternal(page);
}
