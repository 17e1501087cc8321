// Finds the `walk` program, or says how to get it.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "walk.path";

const OPEN_SETTING = "Set Its Path";
const RELOAD = "Try Again";

export async function findProgram(): Promise<string | undefined> {
  const program = vscode.workspace.getConfiguration().get(PATH_SETTING, "walk");
  try {
    // This also fails for a version that has no language server.
    await promisify(execFile)(program, ["help", "lsp"]);
    return program;
  } catch {
    void explainInstalling(program);
    return undefined;
  }
}

async function explainInstalling(program: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `The program "${program}" was not found, or is too old. To install it, get ` +
      `[Rust](https://rustup.rs) and run "cargo install --path ." in Walk's source.`,
    OPEN_SETTING,
    RELOAD,
  );
  if (choice === OPEN_SETTING) {
    await vscode.commands.executeCommand(
      "workbench.action.openSettings",
      PATH_SETTING,
    );
  } else if (choice === RELOAD) {
    await vscode.commands.executeCommand("workbench.action.reloadWindow");
  }
}
