// Colours come from the manifest, and every answer from `dsc lsp`. This file ties the two to VS Code's events.

import { commands, env, type ExtensionContext, type Uri, window, workspace } from "vscode";
import { linkTo, openInBrowser } from "./playground";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const own = (server = new Server());
  const withLink = (use: (link: string) => Promise<unknown>) => async (file?: Uri) => {
    try {
      await use(await linkTo(own, file ?? window.activeTextEditor?.document.uri));
    } catch (error) {
      void window.showErrorMessage(`Passlab cannot make a link: ${(error as Error).message}`);
    }
  };
  const copy = async (link: string) => {
    await env.clipboard.writeText(link);
    window.setStatusBarMessage("The link is copied.", 3000);
  };
  context.subscriptions.push(
    commands.registerCommand("passlab.openInPlayground", withLink((link) => openInBrowser(link, context.globalStorageUri))),
    commands.registerCommand("passlab.copyLink", withLink(copy)),
    commands.registerCommand("passlab.restart", () => own.restart()),
    workspace.onDidGrantWorkspaceTrust(() => own.restartIfWanted()),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("passlab.dscPath") && own.restartIfWanted()),
    workspace.onDidOpenTextDocument((document) => own.startFor(document)),
  );
  workspace.textDocuments.forEach((document) => own.startFor(document));
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
