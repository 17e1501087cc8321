// Opens files that the user drops on the page or chooses. The Rust library decodes them, as it does
// on the command line.

import { find, onClick } from "../dom";
import type { Workers } from "../engine/workers";
import { notify } from "../panels/notice";

export interface FileHandlers {
  /** `input` is the file that came with the script, if one did. */
  script(text: string, name: string, input: string | undefined): void;
  input(text: string): void;
}

const SCRIPT_EXTENSION = /\.walk$/i;

/** Returns undefined if it has told the user why it cannot. */
async function read(workers: Workers, file: File): Promise<string | undefined> {
  const decoded = await workers.withOwnWorker((ask) => ask("decode", file));
  if (decoded && "text" in decoded) return decoded.text;
  if (decoded) notify(decoded.report, { isReport: true });
  else notify(`${file.name} cannot be read.`);
  return undefined;
}

export function acceptFiles(workers: Workers, receiver: FileHandlers): void {
  const open = async (files: File[], isOnlyInput: boolean) => {
    const scripts = files.filter(({ name }) => SCRIPT_EXTENSION.test(name) && !isOnlyInput);
    const inputs = files.filter((file) => !scripts.includes(file));
    if (scripts.length > 1 || inputs.length > 1) {
      notify("Open at most one script and one input at a time.");
      return;
    }
    const [[script], [input]] = [scripts, inputs];
    const inputText = input && (await read(workers, input));
    if (input && inputText === undefined) return;
    const scriptText = script && (await read(workers, script));
    if (script && scriptText !== undefined)
      receiver.script(scriptText, script.name.replace(SCRIPT_EXTENSION, ""), inputText);
    else if (!script && inputText !== undefined) receiver.input(inputText);
  };
  const choose = (isOnlyInput: boolean) => {
    const chooser = find("file", HTMLInputElement);
    Object.assign(chooser, { multiple: !isOnlyInput, value: "" });
    chooser.onchange = () => open([...(chooser.files ?? [])], isOnlyInput);
    chooser.click();
  };
  onClick("choose-file", () => choose(true));
  onClick("choose-files", () => {
    find("gallery", HTMLDialogElement).close();
    choose(false);
  });

  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  // This listener captures the event before the editors do, because they would read the file as
  // UTF-8.
  const drop = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    event.stopPropagation();
    void open(
      files,
      files.length === 1 && event.composedPath().includes(find("input", HTMLElement)),
    );
  };
  addEventListener("drop", drop, { capture: true });
}
