// Finds the `walk` program, or says how to get it.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { lookUp } from "./lookup";

export const PATH_SETTING = "walk.path";

const OPEN_SETTING = "Set Its Path";
const RELOAD = "Try Again";

/** Returns the absolute path of the program, if it exists and has the `lsp` command. */
export async function findProgram(): Promise<string | undefined> {
  const name = vscode.workspace.getConfiguration().get(PATH_SETTING, "walk");
  const program = lookUp(name, process.env.PATH ?? "");
  if (program !== undefined && (await hasServer(program))) {
    return program;
  }
  void explainInstalling(name);
  return undefined;
}

async function hasServer(program: string): Promise<boolean> {
  try {
    await promisify(execFile)(program, ["help", "lsp"]);
    return true;
  } catch {
    return false;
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
