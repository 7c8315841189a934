// The commands that have both a key and a place in the editor's menu.

import { startCompletion } from "@codemirror/autocomplete";
import { nextDiagnostic } from "@codemirror/lint";
import { openSearchPanel } from "@codemirror/search";
import { type Command, EditorView, keymap } from "@codemirror/view";
import { context, cursorAt, hostOf } from "./host";
import { listReferences, listSymbols } from "./places";
import { quickFix } from "./problems";
import { openRenameBar } from "./rename";

const handled = (run: (view: EditorView) => void): Command => (view) => (run(view), true);

export const commands = {
  complete: { key: "Ctrl-Space", run: startCompletion },
  quickFix: { key: "Mod-.", run: quickFix },
  fixAll: { key: "Mod-Alt-.", run: handled(({ state }) => hostOf(state).fixAll(state.facet(context).path)) },
  definition: { key: "F12", run: handled(({ state }) => hostOf(state).goToDefinition(...cursorAt(state))) },
  references: { key: "Shift-F12", run: handled(listReferences) },
  symbols: { key: "Mod-Shift-o", run: handled(listSymbols) },
  rename: { key: "F2", run: openRenameBar },
  watch: { key: "Alt-w", mac: "Ctrl-w", run: handled(({ state }) => hostOf(state).watch()) },
  format: { key: "Shift-Alt-f", mac: "Shift-Cmd-f", run: handled(({ state }) => hostOf(state).format(state.facet(context).path)) },
  find: { key: "Mod-f", run: openSearchPanel },
  nextProblem: { key: "F8", run: nextDiagnostic },
  save: { key: "Mod-s", run: handled(({ state }) => hostOf(state).save()) },
};

export const commandKeys = [
  keymap.of(Object.values(commands)),
  // Ctrl+click goes to a definition, so Alt+click adds a cursor.
  EditorView.clickAddsSelectionRange.of((event) => event.altKey),
  EditorView.domEventHandlers({ click: (event, view) => (event.ctrlKey || event.metaKey) && commands.definition.run(view) }),
];
