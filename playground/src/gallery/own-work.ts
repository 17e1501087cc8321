// The gallery's list of the user's stored work.

import { find, make } from "../dom";
import type { Piece } from "../work/address";
import * as store from "../work/store";
import { distinguishingLines, titleOf } from "../work/titles";
import type { Workspace } from "../work/workspace";

export function listOwnWork(workspace: Workspace, open: (piece: Piece) => void): void {
  const refresh = () => {
    listOwnWork(workspace, open);
    find("close-gallery", HTMLElement).focus();
  };
  const row = (stored: store.SavedWork, line: string) => {
    const { id, saved } = stored;
    const title = titleOf(stored);
    const when = new Date(saved).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const action = (name: string, onclick: () => void) =>
      make("button", { className: "quiet", ariaLabel: `${name} ${title}`, onclick }, name);
    const opener = make(
      "button",
      {
        ariaCurrent: id === workspace.openId ? "true" : null,
        // Another tab may have changed it since it was listed.
        onclick: () => open({ work: store.load(id) ?? stored, id }),
      },
      make("strong", {}, title),
      " ",
      make("code", { className: "hint" }, line),
      " ",
      make("span", { className: "hint" }, when),
    );
    const rename = action("Rename", () => {
      const name = prompt("The name of this work", title);
      if (name === null) return;
      workspace.rename(id, name);
      refresh();
    });
    const remove = action("Delete", () => {
      if (!confirm(`Delete “${title}” permanently?`)) return;
      workspace.remove(id);
      refresh();
    });
    return make("li", {}, opener, rename, remove);
  };
  const pieces = store.loadAll();
  const lines = distinguishingLines(pieces);
  find("own-list", HTMLElement).replaceChildren(
    ...pieces.map((piece, index) => row(piece, lines[index] ?? "")),
  );
}
