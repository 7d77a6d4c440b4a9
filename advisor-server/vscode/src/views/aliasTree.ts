// The alias tree of the function at the cursor.
import * as vscode from "vscode";
import { aliasTrees } from "../models/aliases";
import { Latest, type Subject } from "../subject";
import { Tree } from "./tree";

export function addAliasTree(subject: Subject, context: vscode.ExtensionContext): void {
  const tree = new Tree("heddle.aliasTree", context);
  const request = new Latest();
  let shown = "";

  function showMessage(message: string): void {
    shown = "";
    tree.showMessage(message);
  }

  async function load(token: vscode.CancellationToken): Promise<void> {
    const { document, advisor, absence } = subject;
    if (absence) showMessage(absence);
    if (!document || absence || !subject.isSettled || !tree.view.visible) return;
    const answer = await advisor.ask("heddle/aliasTree", document, token, subject.cursor);
    if (answer === null) showMessage("Put the cursor in a function to see which of its names may overlap.");
    if (!answer || JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    const roots = aliasTrees(answer.aliases);
    tree.show(roots, answer.function.name, roots.length ? "" : "It touches no memory but its own scalars.");
  }

  const refresh = (): void => request.run(load, showMessage);
  context.subscriptions.push(
    subject.onDidChange(refresh),
    subject.onDidMoveCursor(refresh),
    tree.view.onDidChangeVisibility(refresh),
    vscode.commands.registerCommand("heddle.showAliases", () =>
      vscode.commands.executeCommand("heddle.aliasTree.focus"),
    ),
  );
  refresh();
}
