// One CodeMirror view, and a state with its own selection for each file.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, type ChangeSet, Compartment, EditorSelection, EditorState, type Extension, type Transaction, type TransactionSpec } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  ViewPlugin,
} from "@codemirror/view";
import type { PlainPlace } from "../plain-code";
import { answers } from "./answers";
import { commandKeys, commands } from "./commands";
import { changesOf, context, cursorAt, type Edit, type Host, lineAndColumn, offsets, type Range } from "./host";
import { highlighter, shaderLanguage, type Vocabulary } from "./language";
import { type Annotator, lineNotes, setNotes } from "./notes";
import { placeList } from "./places";
import { type Problem, toDiagnostic } from "./problems";
import { renameBar } from "./rename";
import { signatureHelp } from "./signature";
import { UndoSteps } from "./undo-steps";
import { wrapping } from "./wrapping";

/** In an embed, Tab moves on through the page that holds it. */
const indentKeys = window === window.top ? [indentWithTab] : [];

/** CodeMirror arms Tab only if Escape had nothing else to do, such as ending a selection. */
const leaveWithTab = EditorView.domEventObservers({
  keydown: (event, view) => void (event.key === "Escape" && view.setTabFocusMode(60_000)),
  mousedown: (_, view) => view.setTabFocusMode(false),
});

/** The list of problems grows into the editor, and must not cover the line that is being typed. */
const keepCursorInSight = ViewPlugin.define((view) => {
  let bottom = 0;
  const observer = new ResizeObserver(() => {
    const [before, cursor] = [bottom, view.hasFocus ? view.coordsAtPos(view.state.selection.main.head) : null];
    bottom = view.scrollDOM.getBoundingClientRect().bottom;
    if (cursor && cursor.bottom > bottom && cursor.top < before) view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head) });
  });
  observer.observe(view.scrollDOM);
  return { destroy: () => observer.disconnect() };
});

const common: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightActiveLine(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  search({ top: true }),
  EditorState.allowMultipleSelections.of(true),
  EditorView.scrollMargins.of(() => ({ top: 20, bottom: 40 })),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  syntaxHighlighting(highlighter),
  wrapping,
  answers,
  signatureHelp,
  renameBar,
  placeList,
  lineNotes,
  leaveWithTab,
  keepCursorInSight,
  commandKeys,
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...indentKeys]),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap]),
];

const sceneLanguage = StreamLanguage.define(toml);
/** What depends on the file's name. */
const perFile = new Compartment();

/** Marks a change that the project has already. */
const fromProject = Annotation.define<true>();

/** The facet stops only the keys, and the filter also stops a quick fix or a completion. */
const readOnly = [EditorState.readOnly.of(true), EditorState.changeFilter.of((change) => Boolean(change.annotation(fromProject)))];

interface Buffer {
  state: EditorState;
  scroll?: ReturnType<EditorView["scrollSnapshot"]>;
}

/** The edits keep the cursor in its place. Where they do not lead to the text, one change covers all that differs. */
function changesTo(state: EditorState, text: string, edits: Edit[] | null): ChangeSet {
  const wanted = state.toText(text);
  const given = state.changes(changesOf(state.doc, edits ?? []));
  if (given.apply(state.doc).eq(wanted)) return given;
  const [before, after] = [state.doc.toString(), wanted.toString()];
  const shorter = Math.min(before.length, after.length);
  let [from, tail] = [0, 0];
  while (from < shorter && before[from] === after[from]) from++;
  while (from + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return state.changes({ from, to: before.length - tail, insert: wanted.slice(from, after.length - tail) });
}

export class CodeEditor {
  private readonly view = new EditorView({ dispatchTransactions: (transactions) => this.applyToView(transactions) });
  private readonly buffers = new Map<string, Buffer>();
  private readonly steps = new UndoSteps();
  private shown?: Buffer;
  private annotator?: Annotator;
  private language = shaderLanguage({ keywords: [], types: [], constants: [] });

  constructor(private readonly host: Host) {}

  get dom(): HTMLElement {
    return this.view.dom;
  }

  /** `edits` may say how the file came by this text. With `follow`, the cursor goes to the change. */
  show(path: string, text: string, edits: Edit[] | null, follow: boolean): void {
    const known = this.buffers.get(path);
    const buffer = known ?? { state: EditorState.create({ doc: text, extensions: [perFile.of(this.fileSetup(path)), common] }) };
    this.buffers.set(path, buffer);
    this.steps.end();
    if (buffer !== this.shown) {
      if (this.shown) this.shown.scroll = this.view.scrollSnapshot();
      this.shown = buffer;
      this.view.setState(buffer.state);
      if (buffer.scroll) this.view.dispatch({ effects: buffer.scroll });
      else this.view.scrollDOM.scrollTop = 0;
    }
    const changes = known && changesTo(buffer.state, text, edits);
    if (changes?.empty === false) {
      let anchor = 0;
      changes.iterChangedRanges((_from, _to, _newFrom, newTo) => (anchor = newTo));
      this.view.dispatch({ changes, annotations: fromProject.of(true), ...(follow && { selection: { anchor }, scrollIntoView: true }) });
    }
    this.reportSelection();
    this.showNotes();
  }

  /** Goes on from where the user was in the text area that stood in for it. */
  resume({ anchor, head, scrollTop, hasFocus }: PlainPlace): void {
    if (!this.shown || Math.max(anchor, head) > this.view.state.doc.length) return;
    if (hasFocus) this.focus();
    this.view.scrollDOM.scrollTop = scrollTop;
    this.view.dispatch({ selection: { anchor, head }, scrollIntoView: hasFocus });
  }

  annotate(annotator: Annotator): void {
    this.annotator = annotator;
    this.showNotes();
  }

  /** Leaves the focus and the selection alone. */
  scrollToLine(path: string, line: number): void {
    const { state } = this.view;
    if (!this.shown || state.facet(context).path !== path || line < 1 || line > state.doc.lines) return;
    const { from, to } = state.doc.line(line);
    this.view.dispatch({ effects: EditorView.scrollIntoView(EditorSelection.range(from, to), { yMargin: 40 }) });
  }

  select(range: Range): void {
    const { from, to } = offsets(this.view.state.doc, range);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.focus();
  }

  setProblems(problems: Problem[]): void {
    const { state } = this.view;
    this.view.dispatch(setDiagnostics(state, problems.map((problem) => toDiagnostic(state.doc, problem))));
  }

  setVocabulary(vocabulary: Vocabulary): void {
    this.language = shaderLanguage(vocabulary);
    for (const [path, buffer] of this.buffers) this.change(buffer, { effects: perFile.reconfigure(this.fileSetup(path)) });
  }

  /** Waits for the menu that gave the command to close, which would take the focus back. */
  run(name: keyof typeof commands): void {
    setTimeout(() => {
      if (!this.shown || !this.dom.checkVisibility()) return;
      this.view.focus();
      commands[name].run(this.view);
    });
  }

  /** Waits for the page to show the editor. */
  focus(): void {
    this.view.focus();
    if (!this.view.hasFocus) setTimeout(() => this.view.focus());
  }

  moveFiles(moves: [from: string, to: string][]): void {
    const moved = moves.map(([from, to]) => [to, this.buffers.get(from)] as const);
    for (const [from] of moves) this.buffers.delete(from);
    for (const [to, buffer] of moved) {
      if (!buffer) continue;
      this.buffers.set(to, buffer);
      this.change(buffer, { effects: perFile.reconfigure(this.fileSetup(to)) });
    }
  }

  clear(): void {
    this.buffers.clear();
    this.shown = undefined;
    this.view.setState(EditorState.create({ extensions: EditorView.editable.of(false) }));
  }

  private showNotes(): void {
    const notes = this.shown && this.annotator?.(this.view.state.facet(context).path);
    if (notes) this.view.dispatch(setNotes(this.view.state, notes));
  }

  private fileSetup(path: string): Extension {
    return [
      context.of({ host: this.host, path }),
      this.host.isReadOnly(path) ? readOnly : [],
      path.toLowerCase().endsWith(".toml") ? sceneLanguage : this.language,
      EditorView.contentAttributes.of({ "aria-label": `Source of ${path}`, tabindex: "0" }),
    ];
  }

  private change(buffer: Buffer, spec: TransactionSpec): void {
    if (buffer === this.shown) return this.view.dispatch(spec);
    buffer.state = buffer.state.update(spec).state;
  }

  private applyToView(transactions: readonly Transaction[]): void {
    this.view.update(transactions);
    if (!this.shown) return;
    const { state } = this.view;
    this.shown.state = state;
    const own = transactions.filter((change) => (change.docChanged || change.selection) && !change.annotation(fromProject));
    if (own.length === 0) return;
    const continues = this.steps.continues(own);
    if (own.some((change) => change.docChanged)) this.host.changed(state.facet(context).path, state.doc.toString(), continues);
    this.reportSelection();
  }

  private reportSelection(): void {
    const { state } = this.view;
    const { from, to } = state.selection.main;
    this.host.selected(...cursorAt(state, from), ...lineAndColumn(state.doc, to));
  }
}
