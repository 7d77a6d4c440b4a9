// The connection to heddle-advisor.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient, LSPErrorCodes, ResponseError, State } from "vscode-languageclient/node";
import type { Answers, Status } from "./models/findings";

// VS Code has no language for Fortran, and extensions differ in what they call theirs.
const FORTRAN = "**/*.{f,for,fpp,f90,f95,f03,f08,fdv,F,FOR,FPP,F90,F95,F03,F08,FDV}";
export const SOURCES = [
  ...["c", "cpp"].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: FORTRAN },
];

const STARTING_TIMEOUT_MS = 30_000;
const OVERTAKEN: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.RequestCancelled];

/** Why the server cannot be started, if so. The client's own errors would not say. */
async function obstacleTo(command: string, args: string[], cwd?: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(command, [...args, "--version"], { cwd, timeout: STARTING_TIMEOUT_MS });
    return undefined;
  } catch (error) {
    const { code, stderr, message } = error as Error & { code?: unknown; stderr?: string };
    const obstacle =
      code === "ENOENT"
        ? `Heddle cannot find "${command}". Put it on the PATH, or set heddle.path.`
        : `Heddle cannot start "${command}": ${stderr?.trim() || message}`;
    // A notification would make a link of `[text](command:name)`.
    return obstacle.replaceAll("](", "] (");
  }
}

async function offerSettings(obstacle: string): Promise<void> {
  if (await vscode.window.showErrorMessage(obstacle, "Open Settings"))
    await vscode.commands.executeCommand("workbench.action.openSettings", "heddle.");
}

export class Advisor {
  /** Why no server runs, or "" while one does. */
  absence = "Heddle is starting.";

  private client?: LanguageClient;
  private lastChange = Promise.resolve();
  private readonly output = vscode.window.createOutputChannel("Heddle");
  private readonly states = new vscode.EventEmitter<void>();
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onDidStartOrStop = this.states.event;
  readonly onStatus = this.statuses.event;

  restart(): Promise<void> {
    return this.afterLastChange(async () => {
      await this.disconnect();
      await this.connect();
    });
  }

  stop(): Promise<void> {
    return this.afterLastChange(() => this.disconnect());
  }

  /** Gives nothing if no server runs, or if an edit or `token` overtakes the request. */
  async ask<Method extends keyof Answers>(
    method: Method,
    document: vscode.TextDocument,
    token: vscode.CancellationToken,
    position?: vscode.Position,
  ): Promise<Answers[Method] | undefined> {
    if (!this.client?.isRunning()) return undefined;
    const params = {
      textDocument: { uri: document.uri.toString() },
      position: position && this.client.code2ProtocolConverter.asPosition(position),
    };
    try {
      const answer = await this.client.sendRequest<Answers[Method]>(method, params, token);
      return token.isCancellationRequested ? undefined : answer;
    } catch (error) {
      const isOvertaken = error instanceof ResponseError && OVERTAKEN.includes(error.code);
      if (isOvertaken || token.isCancellationRequested || this.absence) return undefined;
      throw error;
    }
  }

  private afterLastChange(change: () => Promise<void>): Promise<void> {
    return (this.lastChange = this.lastChange.then(change).catch((error: unknown) => {
      this.setAbsence(`The Heddle server has failed: ${String(error)}`);
    }));
  }

  private setAbsence(absence: string): void {
    this.absence = absence;
    this.states.fire();
  }

  private async disconnect(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    // One that does not answer is killed all the same.
    if (client?.needsStop()) await client.dispose().catch((error: unknown) => this.output.appendLine(String(error)));
  }

  private async connect(): Promise<void> {
    const settings = vscode.workspace.getConfiguration("heddle");
    const command = settings.get<string>("path") || "heddle-advisor";
    const args = settings.get<string[]>("arguments", []);
    const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    const obstacle = await obstacleTo(command, args, cwd);
    if (obstacle) {
      this.setAbsence(obstacle);
      void offerSettings(obstacle);
      return;
    }
    const initializationOptions = {
      compilationDatabasePath: settings.get("compilationDatabasePath"),
      fallbackFlags: settings.get("fallbackFlags"),
      profile: settings.get("profile"),
      status: true,
      lensCommand: "heddle.showLoops",
    };
    const options = { documentSelector: SOURCES, outputChannel: this.output, initializationOptions };
    const client = new LanguageClient("heddle", "Heddle", { command, args, options: { cwd } }, options);
    this.client = client;
    client.onNotification("heddle/status", (status: Status) => this.statuses.fire(status));
    client.onDidChangeState(({ newState }) =>
      this.setAbsence(newState === State.Running ? "" : "The Heddle server is not running."),
    );
    await client.start();
  }
}
