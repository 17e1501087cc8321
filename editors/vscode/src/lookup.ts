// Turns the name of a program into an absolute path.

import { accessSync, constants, statSync } from "node:fs";
import { basename, delimiter, extname, isAbsolute, join } from "node:path";

/**
 * Resolves `program`, which is an absolute path or a name to look up in `searchPath`. The working
 * directory is never searched: Windows would look there first for a bare name, and it may be an
 * untrusted workspace.
 */
export function lookUp(
  program: string,
  searchPath: string,
): string | undefined {
  if (isAbsolute(program)) {
    return program;
  }
  if (basename(program) !== program) {
    return undefined;
  }
  const needsExtension =
    process.platform === "win32" && extname(program) === "";
  return searchPath
    .split(delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, "$1"))
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, needsExtension ? `${program}.exe` : program))
    .find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
