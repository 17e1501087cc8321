// Opens files that the user drops on the page or chooses. The Rust library decodes them, as it does
// on the command line.

import { find, onClick } from "../dom";
import type { Workers } from "../engine/workers";
import { notify } from "../panels/notice";

export interface FileHandlers {
  script(text: string): void;
  input(text: string): void;
}

async function read(workers: Workers, file: File, take: (text: string) => void): Promise<void> {
  const decoded = await workers.withOwnWorker((ask) => ask("decode", file));
  if (!decoded) notify(`${file.name} cannot be read.`);
  else if ("text" in decoded) take(decoded.text);
  else notify(decoded.report, { isReport: true });
}

export function acceptFiles(workers: Workers, receiver: FileHandlers): void {
  const chooser = find("file", HTMLInputElement);
  onClick("choose-file", () => chooser.click());
  chooser.addEventListener("change", () => {
    const file = chooser.files?.[0];
    if (file) void read(workers, file, (text) => receiver.input(text));
    chooser.value = "";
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
    const isOnInput = event.composedPath().includes(find("input", HTMLElement));
    for (const file of files) {
      const isScript = /\.walk$/i.test(file.name) && !isOnInput;
      void read(workers, file, (text) => (isScript ? receiver.script(text) : receiver.input(text)));
    }
  };
  addEventListener("drop", drop, { capture: true });
}
