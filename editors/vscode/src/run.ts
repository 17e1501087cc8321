// The command that runs the file in the editor.

import { dirname } from "node:path";
import * as vscode from "vscode";
import { findProgram } from "./program";

export async function runFile(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  const program = await findProgram();
  if (document === undefined || program === undefined) {
    return;
  }
  const isFile = document.uri.scheme === "file";
  if (isFile && document.isDirty && !(await document.save())) {
    return;
  }
  // No shell is involved, so no name needs quoting.
  const execution = isFile
    ? new vscode.ProcessExecution(program, ["run", document.fileName], {
        cwd: dirname(document.fileName),
      })
    : new vscode.ProcessExecution(program, ["-e", document.getText()]);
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
