import * as vscode from "vscode";
import { Advisor } from "./advisor";
import { goTo } from "./navigation";
import { Subject } from "./subject";
import { addAliasTree } from "./views/aliasTree";
import { addCallGraph } from "./views/callGraph";
import { addProjectTotals } from "./views/projectTotals";
import { addStatusBar } from "./views/statusBar";
import { addTables } from "./views/tables";

const advisor = new Advisor();

export function activate(context: vscode.ExtensionContext): void {
  const subject = new Subject(advisor, context);
  addTables(subject, context);
  addCallGraph(subject, context);
  addAliasTree(subject, context);
  addProjectTotals(subject, context);
  addStatusBar(subject, context);
  context.subscriptions.push(
    vscode.commands.registerCommand("heddle.goTo", goTo),
    vscode.commands.registerCommand("heddle.restart", () => advisor.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("heddle")) await advisor.restart();
    }),
  );
  void advisor.restart();
}

export function deactivate(): Promise<void> {
  return advisor.stop();
}
