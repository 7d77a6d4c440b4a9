import * as vscode from "vscode";
import { countCovered, coverageText } from "../models/tables";
import type { Subject } from "../subject";

export function addStatusBar(subject: Subject, { subscriptions }: vscode.ExtensionContext): void {
  const item = vscode.window.createStatusBarItem("heddle", vscode.StatusBarAlignment.Left);
  item.name = "Heddle";

  function refresh(): void {
    const { findings, advisor, document, isSettled, absence } = subject;
    const problem = advisor.absence || (isSettled && (findings?.error ?? absence));
    const icon = problem ? "warning" : isSettled ? "check" : "sync~spin";
    item.text = `$(${icon}) Heddle${findings ? ` ${countCovered(findings.loops)}/${findings.loops.length}` : ""}`;
    item.tooltip = problem || (findings ? coverageText(findings.loops) : absence);
    item.command = advisor.absence ? "heddle.restart" : "heddle.showLoops";
    if (document && document === vscode.window.activeTextEditor?.document) item.show();
    else item.hide();
  }

  subscriptions.push(item, subject.onDidChange(refresh), vscode.window.onDidChangeActiveTextEditor(refresh));
  refresh();
}
