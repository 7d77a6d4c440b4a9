import * as vscode from "vscode";
import { calleeTrees, callerTrees } from "../models/calls";
import { goTo } from "../navigation";
import { Latest, type Subject } from "../subject";
import { Tree, type TreeNode } from "./tree";

export function addCallGraph(subject: Subject, context: vscode.ExtensionContext): void {
  const tree = new Tree("heddle.callGraph", context);
  const request = new Latest();
  let showsCallers = false;

  async function load(token: vscode.CancellationToken): Promise<void> {
    const { document, advisor } = subject;
    if (!document || advisor.absence) tree.showMessage(subject.absence);
    if (!document || !subject.isSettled || !tree.view.visible) return;
    const graph = await advisor.ask("heddle/callGraph", document, token);
    if (!graph) return;
    const roots = showsCallers ? callerTrees(graph.functions, document.uri.toString()) : calleeTrees(graph.functions);
    tree.show(roots, showsCallers ? "callers" : "callees", roots.length ? "" : "There are no compiled functions.");
  }

  const refresh = (): void => request.run(load, (message) => tree.showMessage(message));

  async function show(callers: boolean): Promise<void> {
    showsCallers = callers;
    await vscode.commands.executeCommand("setContext", "heddle.showsCallers", callers);
    await vscode.commands.executeCommand("heddle.callGraph.focus");
    refresh();
  }

  context.subscriptions.push(
    subject.onDidChange(refresh),
    tree.view.onDidChangeVisibility(refresh),
    vscode.commands.registerCommand("heddle.showCallees", () => show(false)),
    vscode.commands.registerCommand("heddle.showCallers", () => show(true)),
    vscode.commands.registerCommand(
      "heddle.goToCall",
      ({ branch }: TreeNode) => branch.callSite && goTo(branch.callSite),
    ),
  );
  refresh();
}
