// The totals of the project, which are counted on demand since that analyses every file.
import * as vscode from "vscode";
import { totalsText, totalsTrees } from "../models/totals";
import type { Subject } from "../subject";
import { Tree } from "./tree";

export function addProjectTotals(subject: Subject, context: vscode.ExtensionContext): void {
  const tree = new Tree("heddle.totals", context);

  async function count(): Promise<void> {
    const { document, advisor } = subject;
    if (!document || advisor.absence) {
      void vscode.window.showInformationMessage(subject.absence);
      return;
    }
    const project = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Heddle is analysing the project", cancellable: true },
      (_progress, token) => advisor.ask("heddle/totals", document, token),
    );
    if (!project) return;
    tree.show(totalsTrees(project), "", totalsText(project.totals));
    await vscode.commands.executeCommand("heddle.totals.focus");
  }

  context.subscriptions.push(vscode.commands.registerCommand("heddle.countProject", count));
}
