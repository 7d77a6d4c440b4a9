import * as vscode from "vscode";
import type { Location } from "./models/findings";

/** Shows the place in an editor, one that has the file already if there is one. */
export async function goTo({ uri, range }: Location, preserveFocus = false): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const start = new vscode.Position(range.start.line, range.start.character);
  const viewColumn = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
    (editor) => editor?.document.uri.toString() === file.toString(),
  )?.viewColumn;
  await vscode.window.showTextDocument(file, { selection: new vscode.Range(start, start), viewColumn, preserveFocus });
}
