// The file that the views describe: the C, C++ or Fortran file that was active last.
import * as vscode from "vscode";
import { SOURCES, type Advisor } from "./advisor";
import type { Findings } from "./models/findings";

/** Runs tasks of which only the latest matters. */
export class Latest {
  private source?: vscode.CancellationTokenSource;

  run(task: (token: vscode.CancellationToken) => Promise<void>, onError: (message: string) => void): void {
    this.source?.cancel();
    const { token } = (this.source = new vscode.CancellationTokenSource());
    task(token).catch((error: unknown) => onError(error instanceof Error ? error.message : String(error)));
  }
}

export class Subject {
  document?: vscode.TextDocument;
  cursor = new vscode.Position(0, 0);
  findings?: Findings;
  isSettled = false;

  private failure = "";
  private readonly request = new Latest();
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly moves = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;
  readonly onDidMoveCursor = this.moves.event;

  constructor(
    readonly advisor: Advisor,
    { subscriptions }: vscode.ExtensionContext,
  ) {
    subscriptions.push(
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(() => this.follow(vscode.window.activeTextEditor)),
      vscode.workspace.onDidOpenTextDocument(() => this.follow(vscode.window.activeTextEditor)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document === this.document) this.turnTo(undefined);
      }),
      // A new server does not know the document yet, and sends a status once it does.
      advisor.onDidStartOrStop(() => this.forget()),
      advisor.onStatus(({ uri, settled }) => {
        if (uri === this.document?.uri.toString()) this.setSettled(settled);
      }),
    );
    this.follow(vscode.window.activeTextEditor);
  }

  /** Why there are no findings to show, or "". */
  get absence(): string {
    if (!this.document) return "Open a C, C++ or Fortran file.";
    return this.advisor.absence || this.failure || (this.findings ? "" : "Analysing…");
  }

  private follow(editor?: vscode.TextEditor): void {
    if (!editor || !vscode.languages.match(SOURCES, editor.document)) return;
    this.cursor = editor.selection.active;
    if (editor.document === this.document) this.moves.fire();
    else this.turnTo(editor.document);
  }

  private turnTo(document?: vscode.TextDocument): void {
    this.document = document;
    this.forget();
    this.fetch();
  }

  private forget(): void {
    this.findings = undefined;
    this.failure = "";
    this.setSettled(false);
  }

  private setSettled(isSettled: boolean): void {
    if (isSettled) {
      this.fetch();
      return;
    }
    this.isSettled = false;
    this.changes.fire();
  }

  private fetch(): void {
    const { document } = this;
    const settle = (findings?: Findings, failure = ""): void => {
      Object.assign(this, { findings, failure, isSettled: true });
      this.changes.fire();
    };
    this.request.run(
      async (token) => {
        const findings = document && (await this.advisor.ask("heddle/loops", document, token));
        if (findings) settle(findings);
      },
      (message) => settle(undefined, message),
    );
  }
}
