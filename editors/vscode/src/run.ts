// The command that runs the file in the editor.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { findProgram } from "./program";

/** Runs the active file. `storage` is the extension's private directory. */
export async function runFile(storage: vscode.Uri): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const program = await findProgram();
  if (document === undefined || program === undefined) {
    return;
  }
  const file = await savedFile(document, storage);
  if (file === undefined) {
    return;
  }
  // No shell is involved, so no name needs quoting.
  const execution = new vscode.ProcessExecution(program, ["run", file], {
    cwd: dirname(file),
  });
  const task = new vscode.Task(
    { type: "process" },
    vscode.TaskScope.Workspace,
    "run",
    "walk",
    execution,
  );
  // The script may read its input from the keyboard.
  task.presentationOptions = { focus: true, clear: true, echo: false };
  await vscode.tasks.executeTask(task);
}

/**
 * Saves the document and returns its path. An untitled document is copied to a file in `storage`.
 */
async function savedFile(
  document: vscode.TextDocument,
  storage: vscode.Uri,
): Promise<string | undefined> {
  if (document.uri.scheme === "file") {
    return !document.isDirty || (await document.save())
      ? document.fileName
      : undefined;
  }
  const copy = vscode.Uri.joinPath(storage, "untitled.walk");
  await vscode.workspace.fs.writeFile(copy, Buffer.from(document.getText()));
  return copy.fsPath;
}
