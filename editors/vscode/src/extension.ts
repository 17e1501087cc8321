// Starts `walk lsp`, and restarts it when its path setting changes. All language features come from
// the server.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { PATH_SETTING, findProgram } from "./program";
import { runFile } from "./run";

let client: LanguageClient | undefined;

export async function activate(
  context: vscode.ExtensionContext,
): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("walk.run", () =>
      runFile(context.globalStorageUri),
    ),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(PATH_SETTING)) {
        await startServer();
      }
    }),
  );
  await startServer();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  await running?.dispose();
}

async function startServer(): Promise<void> {
  const command = await findProgram();
  await deactivate();
  if (command !== undefined) {
    client = new LanguageClient(
      "walk",
      "Walk",
      { command, args: ["lsp"] },
      { documentSelector: [{ language: "walk" }] },
    );
    await client.start();
  }
}
