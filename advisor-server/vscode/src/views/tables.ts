// The panel with the tables of loops and functions, which webview/table.ts draws.
import * as vscode from "vscode";
import type { Location } from "../models/findings";
import { coverageText, tablesOf, type TablesState } from "../models/tables";
import { baseName } from "../models/presenting";
import { goTo } from "../navigation";
import type { Subject } from "../subject";

function pageOf(webview: vscode.Webview, root: vscode.Uri): string {
  const address = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(root, path)).toString();
  return `<!DOCTYPE html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
<link rel="stylesheet" href="${address("media/table.css")}">
<header><nav></nav><p id="summary"></p><input type="search" placeholder="Filter" aria-label="Filter the rows"></header>
<p id="alert" role="status"></p><main></main>
<script src="${address("dist/table.js")}"></script></html>`;
}

function stateOf({ document, findings, absence, cursor }: Subject): TablesState {
  const cursorLine = cursor.line + 1;
  if (!document || !findings) return { tables: [], summary: absence, alert: "", cursorLine };
  return {
    tables: tablesOf(findings, document.uri.toString()),
    summary: `${baseName(document.uri.path)}: ${coverageText(findings.loops)}`,
    alert: findings.error ? `Not up to date: ${findings.error}` : "",
    cursorLine,
  };
}

export function addTables(subject: Subject, { subscriptions, extensionUri }: vscode.ExtensionContext): void {
  let webview: vscode.Webview | undefined;
  const tell = (state: Partial<TablesState>): void => void webview?.postMessage(state);

  function resolveWebviewView(view: vscode.WebviewView): void {
    webview = view.webview;
    webview.options = { enableScripts: true, localResourceRoots: [extensionUri] };
    webview.onDidReceiveMessage((message: Location | "ready") => {
      if (message === "ready") tell(stateOf(subject));
      else void goTo(message);
    });
    view.onDidDispose(() => (webview = undefined));
    webview.html = pageOf(webview, extensionUri);
  }

  /** A code lens passes its loop. */
  async function show(_id?: string, location?: Location): Promise<void> {
    await vscode.commands.executeCommand("heddle.tables.focus", { preserveFocus: !!location });
    if (location) await goTo(location);
  }

  subscriptions.push(
    vscode.window.registerWebviewViewProvider(
      "heddle.tables",
      { resolveWebviewView },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    subject.onDidChange(() => {
      if (subject.isSettled || !subject.findings) tell(stateOf(subject));
    }),
    subject.onDidMoveCursor(() => tell({ cursorLine: subject.cursor.line + 1 })),
    vscode.commands.registerCommand("heddle.showLoops", show),
  );
}
