import { undoOrRedo } from '../model/history.js';
import { selectDocument } from '../model/selection.js';
import { getState } from '../model/store.js';
import type { Command } from '../ui/commands.js';
import { codeEditor } from './view.js';

const editorAction = (action: string, label: string, group: number): Command => ({
  id: `edit.${action}`,
  label,
  menu: { name: 'Edit', group },
  run() {
    codeEditor.focus();
    codeEditor.trigger('menu', action, undefined);
  },
});

/** The text while the editor has the focus, and otherwise bindings and passes. */
const travel = (action: 'undo' | 'redo', label: string, keys: string): Command => ({
  ...editorAction(action, label, 1),
  keys,
  yieldsToFields: true,
  run() {
    if (codeEditor.hasWidgetFocus()) codeEditor.trigger('menu', action, undefined);
    else undoOrRedo(action === 'undo' ? 'past' : 'future');
  },
});

const turnTab = (way: 'Next' | 'Previous', keys: string): Command => ({
  id: `view.${way.toLowerCase()}-tab`,
  label: `${way} Tab`,
  keys,
  menu: { name: 'View', group: 80.5 },
  run() {
    const { documents, document } = getState();
    const tabs = documents.filter(({ open }) => open).map(({ id }) => id);
    selectDocument(tabs.at((tabs.indexOf(document) + (way === 'Next' ? 1 : -1)) % tabs.length)!);
  },
});

export const editCommands = {
  undo: travel('undo', 'Undo', 'Mod+Z'),
  redo: travel('redo', 'Redo', 'Mod+Shift+Z'),
  nextTab: turnTab('Next', 'Mod+PageDown'),
  previousTab: turnTab('Previous', 'Mod+PageUp'),
  find: { ...editorAction('actions.find', 'Find', 3), keys: 'Mod+F' },
  replace: editorAction('editor.action.startFindReplaceAction', 'Replace', 3),
  goToLine: { ...editorAction('editor.action.gotoLine', 'Go to Line…', 3), keys: 'Mod+G' },
  nextProblem: { ...editorAction('editor.action.marker.next', 'Go to Next Problem', 3), keys: 'F8' },
  comment: { ...editorAction('editor.action.commentLine', 'Toggle Comment', 4), keys: 'Mod+/', yieldsToFields: true },
  quickFix: { ...editorAction('editor.action.quickFix', 'Quick Fix…', 4), keys: 'Mod+.', yieldsToFields: true },
} satisfies Record<string, Command>;
