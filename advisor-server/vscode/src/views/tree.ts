// A tree view of branches.
import * as vscode from "vscode";
import type { Branch } from "../models/branch";

export interface TreeNode {
  /** The labels on the way to it, so that it stays open or closed when the lines move. */
  id: string;
  branch: Branch;
}

export class Tree implements vscode.TreeDataProvider<TreeNode> {
  readonly view: vscode.TreeView<TreeNode>;
  private roots: Branch[] = [];
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;

  constructor(id: string, { subscriptions }: vscode.ExtensionContext) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this });
    subscriptions.push(this.view);
  }

  show(roots: Branch[], description: string, message = ""): void {
    this.roots = roots;
    this.view.description = description;
    this.view.message = message;
    this.changes.fire(undefined);
  }

  showMessage(message: string): void {
    this.show([], "", message);
  }

  getChildren(parent?: TreeNode): TreeNode[] {
    const repeats = new Map<string, number>();
    return (parent ? (parent.branch.children?.() ?? []) : this.roots).map((branch) => {
      const repeat = repeats.get(branch.label) ?? 0;
      repeats.set(branch.label, repeat + 1);
      return { id: `${parent?.id ?? this.view.description ?? ""}/${branch.label}#${repeat}`, branch };
    });
  }

  getTreeItem({ id, branch }: TreeNode): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    return Object.assign(new vscode.TreeItem(branch.label), {
      id,
      description: branch.description,
      tooltip: branch.tooltip,
      iconPath: new vscode.ThemeIcon(branch.icon, branch.hue && new vscode.ThemeColor(`charts.${branch.hue}`)),
      collapsibleState: !branch.children ? None : branch.isOpen ? Expanded : Collapsed,
      contextValue: branch.callSite && "call",
      command: branch.location && { title: "Go to Source", command: "heddle.goTo", arguments: [branch.location, true] },
    });
  }
}
