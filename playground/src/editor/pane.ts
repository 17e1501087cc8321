// A CodeMirror editor, used for both the script and the input.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { searchKeymap } from "@codemirror/search";
import {
  Annotation,
  type ChangeSet,
  EditorState,
  type Extension,
  StateEffect,
  StateField,
  Transaction,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
} from "@codemirror/view";
import { type Range, Revision } from "./revision";

export interface Highlight extends Range {
  kind: "statement" | "command";
}

export interface Edit extends Range {
  insert: string;
}

/** The changes that take back an edit, in the revision that it made. */
export interface Reversal {
  revision: Revision;
  changes: ChangeSet;
}

const setHighlights = StateEffect.define<Highlight[]>();
/** Marks a transaction as part of the previous undo step. */
const joinsUndoStep = Annotation.define<boolean>();

const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(highlighted, { effects, changes }) {
    const effect = effects.find((effect) => effect.is(setHighlights));
    if (!effect) return highlighted.map(changes);
    const marks = effect.value
      .filter(({ from, to }) => from < to)
      .map(({ from, to, kind }) => Decoration.mark({ class: `highlight-${kind}` }).range(from, to));
    return Decoration.set(marks, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Pane {
  readonly view: EditorView;
  revision: Revision;
  onEdit: () => void = () => undefined;
  onMove: () => void = () => undefined;

  private readonly extensions: Extension;
  private undoStepStart = 0;
  private highlighted = "[]";

  constructor(parent: HTMLElement, name: string, extension: Extension) {
    this.extensions = [
      extension,
      highlights,
      highlightSpecialChars(),
      history({
        joinToEvent: (change, isAdjacent) => change.annotation(joinsUndoStep) ?? isAdjacent,
      }),
      // Ctrl-Enter runs the script wherever the focus is, so the editor must not insert a line.
      keymap.of([
        { key: "Mod-Enter", run: () => true },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, selectionSet, changes, state }) => {
        if (docChanged) {
          this.revision = this.revision.edited(changes.desc, state.doc);
          this.onEdit();
        } else if (selectionSet) {
          this.onMove();
        }
      }),
    ];
    this.view = new EditorView({ parent });
    this.revision = new Revision(this.view.state.doc);
  }

  /** Replaces the document and clears the undo history. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.revision = new Revision(this.view.state.doc);
    this.highlighted = "[]";
  }

  /** Returns the line that contains the cursor. */
  line(): Range & { number: number; text: string } {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head);
  }

  /** Applies `changes` as a new undo step, or as part of the previous one. */
  edit(changes: Edit[], isNewStep = true): Reversal {
    if (isNewStep) this.undoStepStart = Date.now();
    const step = isNewStep ? isolateHistory.of("before") : joinsUndoStep.of(true);
    const annotations = [step, Transaction.time.of(this.undoStepStart)];
    const transaction = this.view.state.update({ changes, annotations });
    this.view.dispatch(transaction);
    return {
      revision: this.revision,
      changes: transaction.changes.invert(transaction.startState.doc),
    };
  }

  replaceAll(text: string): void {
    this.edit([{ from: 0, to: this.view.state.doc.length, insert: text }]);
  }

  /** Takes back those parts of an edit that have not been edited since, if there are any. */
  revert({ revision, changes }: Reversal): Reversal | undefined {
    const { doc } = this.view.state;
    const isUnchanged = doc.eq(revision.doc);
    const edits: Edit[] = [];
    changes.iterChanges((from, to, _from, _to, text) => {
      const now = isUnchanged
        ? { from, to }
        : revision.mapOffsets({ from, to }, this.revision, true);
      if (now && doc.sliceString(now.from, now.to) === revision.doc.sliceString(from, to))
        edits.push({ from: now.from, to: Math.max(now.from, now.to), insert: text.toString() });
    });
    if (!edits[0]) return undefined;
    const reversal = this.edit(edits);
    this.moveCursorTo(this.view.state.doc.lineAt(edits[0].from).number);
    return reversal;
  }

  select({ from, to }: Range): void {
    this.view.dispatch({ selection: { anchor: to, head: from }, scrollIntoView: true });
    this.view.focus();
  }

  /** Puts the cursor at the end of a line, if there is such a line. It does not take the focus. */
  moveCursorTo(line: number | undefined): void {
    const { doc } = this.view.state;
    if (line === undefined || line > doc.lines) return;
    this.view.dispatch({ selection: { anchor: doc.line(line).to } });
    this.reveal(doc.line(line).from);
  }

  /** An editor that has the focus scrolls to the highlight only if that `followsUser`. */
  highlight(highlighted: Highlight[], followsUser: boolean): void {
    if (JSON.stringify(highlighted) === this.highlighted) return;
    this.highlighted = JSON.stringify(highlighted);
    this.view.dispatch({ effects: setHighlights.of(highlighted) });
    const last = highlighted.at(-1);
    if (last && (!this.view.hasFocus || followsUser)) this.reveal(last.from);
  }

  /** Scrolls only the editor. CodeMirror's `scrollIntoView` would also scroll the page. */
  private reveal(offset: number): void {
    const scroller = this.view.scrollDOM;
    this.view.requestMeasure({
      read: (view) => view.lineBlockAt(Math.min(offset, view.state.doc.length)),
      write: ({ top, bottom }) => {
        const height = scroller.clientHeight;
        const isVisible = top >= scroller.scrollTop && bottom <= scroller.scrollTop + height;
        if (!isVisible && bottom - top < height) scroller.scrollTop = top - height / 3;
      },
    });
  }
}
