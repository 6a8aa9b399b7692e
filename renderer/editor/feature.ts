import { ScanEye } from 'lucide-react';
import { undoOrRedo } from '../model/history.js';
import { hasDevice, runs } from '../model/runs.js';
import { selectDocument } from '../model/selection.js';
import { getState, setState } from '../model/store.js';
import { commandOf, execute, inMenu, type CommandEntry } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { panels, showBottomPane } from '../ui/layout.js';
import { markDebugging } from './debug-marks.js';
import { showLineMargin } from './line-margin.js';
import { markFindings } from './markers.js';
import { keepProbe, startProbe } from './probe.js';
import { codeEditor } from './view.js';

const editorAction = (action: string, label: string, more?: Partial<CommandEntry>): CommandEntry => ({
  label,
  run() {
    codeEditor.focus();
    codeEditor.trigger('menu', action, undefined);
  },
  ...more,
});

/** The text while the editor has the focus, and otherwise bindings and passes. */
const travel = (action: 'undo' | 'redo', label: string, keys: string): CommandEntry => ({
  label,
  keys,
  yieldsToFields: true,
  run() {
    if (codeEditor.hasWidgetFocus()) codeEditor.trigger('menu', action, undefined);
    else undoOrRedo(action === 'undo' ? 'past' : 'future');
  },
});

const turnTab = (way: 'Next' | 'Previous', keys: string): CommandEntry => ({
  label: `${way} Tab`,
  keys,
  run() {
    const { documents, document } = getState();
    const tabs = documents.filter(({ open }) => open).map(({ id }) => id);
    selectDocument(tabs.at((tabs.indexOf(document) + (way === 'Next' ? 1 : -1)) % tabs.length)!);
  },
});

const commands = [
  ...inMenu('Edit', 1, {
    'edit.undo': travel('undo', 'Undo', 'Mod+Z'),
    'edit.redo': travel('redo', 'Redo', 'Mod+Shift+Z'),
  }),
  ...inMenu('Edit', 3, {
    'edit.find': editorAction('actions.find', 'Find', { keys: 'Mod+F' }),
    'edit.replace': editorAction('editor.action.startFindReplaceAction', 'Replace'),
    'edit.go-to-line': editorAction('editor.action.gotoLine', 'Go to Line…', { keys: 'Mod+G' }),
    'edit.next-problem': editorAction('editor.action.marker.next', 'Go to Next Problem', { keys: 'F8' }),
  }),
  ...inMenu('Edit', 4, {
    'edit.comment': editorAction('editor.action.commentLine', 'Toggle Comment', {
      keys: 'Mod+/',
      yieldsToFields: true,
    }),
    'edit.quick-fix': editorAction('editor.action.quickFix', 'Quick Fix…', { keys: 'Mod+.', yieldsToFields: true }),
  }),
  ...inMenu('View', 80, {
    'view.editor': {
      label: 'Editor',
      keys: 'Alt+1',
      run() {
        panels.source.current?.expand();
        codeEditor.focus();
      },
    },
  }),
  ...inMenu('View', 80.5, {
    'view.next-tab': turnTab('Next', 'Mod+PageDown'),
    'view.previous-tab': turnTab('Previous', 'Mod+PageUp'),
  }),
  ...inMenu('Run', 3, {
    'run.probe': {
      label: 'Show Value as a Picture',
      icon: ScanEye,
      keys: 'F9',
      enabled: hasDevice,
      run: () => startProbe() && runs.refresh(),
    },
    'run.keep-probe': {
      label: 'Keep Value as a Picture',
      keys: 'Mod+Shift+F9',
      enabled: hasDevice,
      run() {
        if (!keepProbe()) return undefined;
        showBottomPane('probes');
        return runs.refresh();
      },
    },
    'run.end-probe': {
      label: 'Show the Result Again',
      keys: 'Shift+F9',
      enabled: () => getState().probed !== undefined,
      run() {
        setState({ probed: undefined });
        return runs.refresh();
      },
    },
  }),
];

declareFeature({
  commands,
  start() {
    markFindings();
    showLineMargin();
    markDebugging();
    for (const { id, label } of ['run.probe', 'run.keep-probe', 'debug.breakpoint'].map(commandOf))
      codeEditor.addAction({ id, label, contextMenuGroupId: 'navigation', run: () => execute(id) });
  },
});
