// Finds `dsc`, and runs its language server.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { commands, languages, type TextDocument, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "passlab.dscPath";
const DOCUMENTS = [
  { scheme: "file", language: "dreamshader" },
  { scheme: "file", language: "hlsl" },
  { scheme: "file", pattern: "**/scene.toml" },
];
/** Windows looks for a program in the current folder before the PATH, so that must not be the workspace. */
const cwd = dirname(__filename);

export class Server {
  private readonly log = window.createOutputChannel("Passlab", { log: true });
  /** Starts and stops wait for this, so that only one server ever runs. */
  private current: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private isWanted = false;

  /** The running server. If there is none, it tries again to start one. */
  async client(): Promise<LanguageClient | undefined> {
    const client = await this.current;
    return client?.isRunning() ? client : this.restart();
  }

  /** Any TOML file activates the extension, so the server waits for the first file that is its own. */
  startFor(document: TextDocument): void {
    if (!this.isWanted && languages.match(DOCUMENTS, document) > 0) void this.restart();
  }

  restartIfWanted(): void {
    if (this.isWanted) void this.restart();
  }

  restart(): Promise<LanguageClient | undefined> {
    this.isWanted = true;
    return (this.current = this.stop().then(() => this.start()));
  }

  stop(): Promise<unknown> {
    const stopped = this.current.then((client) => client?.dispose());
    return (this.current = stopped.catch((error: Error) => this.log.error(error)).then(() => undefined));
  }

  private async start(): Promise<LanguageClient | undefined> {
    if (!workspace.isTrusted) return undefined;
    const command = commandOf(workspace.getConfiguration().get<string>(SETTING)?.trim() || "dsc");
    const problem = await problemWith(command);
    if (problem) {
      void offerSetting(`${problem} Set the path of Passlab's dsc to get diagnostics and completion.`);
      return undefined;
    }
    const options = { documentSelector: DOCUMENTS, outputChannel: this.log };
    const client = new LanguageClient("passlab", "Passlab", { command, args: ["lsp"], options: { cwd } }, options);
    // The client shows why it could not start.
    return client.start().then(() => client, () => undefined);
  }
}

/** A bare name is left for the system to look up. */
function commandOf(setting: string): string {
  const folder = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const path = setting.replace(/^~(?=[\\/])/, homedir).replace("${workspaceFolder}", () => folder);
  return /[\\/]/.test(path) ? resolve(folder, path) : path;
}

/** DreamShader and other products have a `dsc` too, so the program must say that it is a language server. */
async function problemWith(command: string): Promise<string | undefined> {
  const other = `“${command}” is not Passlab's dsc: it has no language server.`;
  try {
    const { stdout } = await promisify(execFile)(command, ["lsp", "--help"], { cwd, timeout: 20_000 });
    return stdout.includes("Language Server Protocol") ? undefined : other;
  } catch (error) {
    const { code } = error as { code?: string | number | null };
    if (code === "ENOENT") return `“${command}” was not found.`;
    return typeof code === "number" ? other : `“${command}” could not be run (${code ?? "it did not answer"}).`;
  }
}

async function offerSetting(message: string): Promise<void> {
  if (await window.showErrorMessage(message, "Open Setting")) await commands.executeCommand("workbench.action.openSettings", SETTING);
}
