// One CodeMirror view, and a state with its own undo history for each file.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Transaction, type TransactionSpec } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { answers } from "./answers";
import { commandKeys, commands } from "./commands";
import { changesOf, context, cursorAt, type Edit, type Host, lineAndColumn, offsets, type Range } from "./host";
import { highlighter, shaderLanguage, type Vocabulary } from "./language";
import { type Problem, toDiagnostic } from "./problems";
import { signatureHelp } from "./signature";
import { wrapping } from "./wrapping";

/** In an embed, Tab moves on through the page that holds it. */
const indentKeys = window === window.top ? [indentWithTab] : [];

const common: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightActiveLine(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  drawSelection(),
  history(),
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
  commandKeys,
  keymap.of([{ key: "Tab", run: acceptCompletion }, ...indentKeys]),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap]),
];

const sceneLanguage = StreamLanguage.define(toml);
/** What depends on the file's name. */
const perFile = new Compartment();

interface Buffer {
  state: EditorState;
  scroll?: ReturnType<EditorView["scrollSnapshot"]>;
}

export class CodeEditor {
  private readonly view = new EditorView({ dispatchTransactions: (transactions) => this.applyToView(transactions) });
  private readonly buffers = new Map<string, Buffer>();
  private shown?: Buffer;
  private language = shaderLanguage({ keywords: [], types: [], constants: [] });

  constructor(private readonly host: Host) {}

  get dom(): HTMLElement {
    return this.view.dom;
  }

  show(path: string, text: string): void {
    const buffer = this.buffer(path, text);
    if (buffer === this.shown) return;
    if (this.shown) this.shown.scroll = this.view.scrollSnapshot();
    this.shown = buffer;
    this.view.setState(buffer.state);
    if (buffer.scroll) this.view.dispatch({ effects: buffer.scroll });
    else this.view.scrollDOM.scrollTop = 0;
    this.reportSelection();
  }

  edit(path: string, text: string, edits: Edit[]): void {
    const buffer = this.buffer(path, text);
    this.change(buffer, { changes: changesOf(buffer.state.doc, edits), annotations: isolateHistory.of("full") });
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

  moveFile(from: string, to: string): void {
    const buffer = this.buffers.get(from);
    if (!buffer) return;
    this.buffers.delete(from);
    this.buffers.set(to, buffer);
    this.change(buffer, { effects: perFile.reconfigure(this.fileSetup(to)) });
  }

  clear(): void {
    this.buffers.clear();
    this.shown = undefined;
  }

  /** A file whose text was replaced from outside starts afresh. */
  private buffer(path: string, text: string): Buffer {
    let buffer = this.buffers.get(path);
    if (!buffer?.state.doc.eq(buffer.state.toText(text))) {
      buffer = { state: EditorState.create({ doc: text, extensions: [perFile.of(this.fileSetup(path)), common] }) };
      this.buffers.set(path, buffer);
    }
    return buffer;
  }

  private fileSetup(path: string): Extension {
    return [
      context.of({ host: this.host, path }),
      path.toLowerCase().endsWith(".toml") ? sceneLanguage : this.language,
      EditorView.contentAttributes.of({ "aria-label": `Source of ${path}`, tabindex: "0" }),
    ];
  }

  private change(buffer: Buffer, spec: TransactionSpec): void {
    if (buffer === this.shown) return this.view.dispatch(spec);
    const { state, docChanged, changes } = buffer.state.update(spec);
    buffer.state = state;
    buffer.scroll = buffer.scroll?.map(changes);
    if (docChanged) this.reportText(state);
  }

  private applyToView(transactions: readonly Transaction[]): void {
    this.view.update(transactions);
    if (!this.shown) return;
    this.shown.state = this.view.state;
    if (transactions.some((change) => change.docChanged)) this.reportText(this.view.state);
    if (transactions.some((change) => change.docChanged || change.selection)) this.reportSelection();
  }

  private reportText(state: EditorState): void {
    this.host.changed(state.facet(context).path, state.doc.toString());
  }

  private reportSelection(): void {
    const { state } = this.view;
    const { from, to } = state.selection.main;
    this.host.selected(...cursorAt(state, from), ...lineAndColumn(state.doc, to));
  }
}
