// The program is found on the search path, and never in the working directory.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { lookUp } from "../src/lookup";

void test("a program in the working directory is never chosen", (context) => {
  const name = process.platform === "win32" ? "walk.exe" : "walk";
  const home = process.cwd();
  const root = mkdtempSync(join(tmpdir(), "walk-"));
  context.after(() => {
    process.chdir(home);
    rmSync(root, { recursive: true });
  });
  const installed = join(root, "bin", name);
  mkdirSync(join(root, "bin"));
  mkdirSync(join(root, "source", name), { recursive: true });
  for (const program of [installed, join(root, name)]) {
    writeFileSync(program, "", { mode: 0o755 });
  }
  process.chdir(root);

  const relative = ["", ".", "bin"];
  const absolute = [join(root, "source"), join(root, "bin")];
  const searchPath = [...relative, ...absolute].join(delimiter);
  assert.equal(lookUp("walk", searchPath), installed);
  assert.equal(lookUp("walk", relative.join(delimiter)), undefined);
  assert.equal(lookUp(join("bin", name), root), undefined);
  assert.equal(lookUp(installed, ""), installed);
});
