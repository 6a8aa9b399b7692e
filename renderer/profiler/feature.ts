import { Check, Eraser, FileText, Gauge, ListOrdered, Pin, PinOff, SlidersHorizontal } from 'lucide-react';
import { trustSteps } from '../model/documents.js';
import { commitDraft } from '../model/draft.js';
import { canHoldStill, holdStill } from '../model/feed/feed.js';
import { hasDevice } from '../model/runs.js';
import { getState } from '../model/store.js';
import { execute, inMenu, type CommandEntry } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { panels, showBottomPane } from '../ui/layout.js';
import { followLines } from './lines.js';
import { LinesPane } from './LinesPane.js';
import { ProfilePane, ProfileVerdict } from './ProfilePane.js';
import { byLine, followEdits, pinBaseline, profile, unpinBaseline } from './profiling.js';
import { exportReport, reportedPane, studyIn, type StudyPane } from './report.js';
import { useLines, useProfiler, useTuner } from './state.js';
import { TunePane } from './TunePane.js';
import { applicable, applyTrial, followTuner, forgetTuning, isTuned, tune } from './tuning.js';

/** In pixels, enough for a table and a chart. */
const PANE_HEIGHT = 340;

const canTime = () => hasDevice() && canHoldStill() && !getState().timing;

async function begin(pane: StudyPane | 'lines'): Promise<void> {
  commitDraft();
  await holdStill();
  trustSteps();
  showBottomPane(pane);
  const panel = panels.bottom.current;
  if (panel && panel.getSize().inPixels < PANE_HEIGHT) panel.resize(PANE_HEIGHT);
}

async function profileAsChosen(): Promise<void> {
  await begin('profile');
  const { allDevices, sweep } = useProfiler.getState();
  return profile({ allDevices, sweep });
}

const choice = (label: string, key: 'allDevices' | 'sweep'): CommandEntry => ({
  label,
  checked: () => useProfiler.getState()[key],
  run() {
    useProfiler.setState((state) => ({ [key]: !state[key] }));
    return useProfiler.getState()[key] && execute('run.profile');
  },
});

const linesView = (label: string, key: 'inMargin' | 'overPicture' | 'showsListing'): CommandEntry => ({
  label,
  enabled: () => !!useProfiler.getState().study?.counting,
  checked: () => useLines.getState()[key],
  run: () => useLines.setState((state) => ({ [key]: !state[key] })),
});

const commands = [
  ...inMenu('View', 70, {
    'view.line-margin': linesView('Line Profile in the Margin', 'inMargin'),
    'view.cost-map': linesView('Cost Map over the Picture', 'overPicture'),
    'view.listing': linesView('Compiler’s Output Beside the Lines', 'showsListing'),
  }),
  ...inMenu('Run', 4, {
    'run.profile': { label: 'Profile', icon: Gauge, keys: 'F6', enabled: canTime, run: profileAsChosen },
    'run.profile-lines': {
      label: 'Profile by Line',
      icon: ListOrdered,
      keys: 'Mod+Shift+F6',
      enabled: canTime,
      run: () => begin('lines').then(() => profile(byLine())),
    },
    'run.profile-devices': choice('Profile on All Devices', 'allDevices'),
    'run.profile-sizes': choice('Profile at Other Sizes Too', 'sweep'),
    'run.pin-baseline': {
      label: 'Pin This Profile as the Baseline',
      icon: Pin,
      keys: 'Mod+F6',
      enabled: () => studyIn('profile') !== undefined,
      run: pinBaseline,
    },
    'run.unpin-baseline': {
      label: 'Unpin the Baseline',
      icon: PinOff,
      enabled: () => useProfiler.getState().baseline !== undefined,
      run: unpinBaseline,
    },
  }),
  ...inMenu('Run', 5, {
    'run.tune': {
      label: 'Tune',
      icon: SlidersHorizontal,
      keys: 'Shift+F6',
      enabled: canTime,
      run: () => begin('tune').then(tune),
    },
    'run.apply-tuning': {
      label: 'Apply the Tuned Configuration',
      icon: Check,
      enabled: () => applicable() !== undefined,
      run: applyTrial,
    },
    'run.forget-tuning': {
      label: 'Forget the Tuning for This Device',
      icon: Eraser,
      enabled: () => isTuned(getState()),
      run: forgetTuning,
    },
  }),
  ...inMenu('File', 3, {
    'file.export-report': {
      label: 'Export Report…',
      icon: FileText,
      enabled: () => studyIn(reportedPane()) !== undefined,
      run() {
        const pane = reportedPane();
        showBottomPane(pane);
        return exportReport(pane);
      },
    },
  }),
];

declareFeature({
  commands,
  stores: [useProfiler, useLines, useTuner],
  panes: [
    { id: 'profile', title: 'Profile', Body: ProfilePane, Badge: ProfileVerdict },
    { id: 'lines', title: 'Lines', Body: LinesPane },
    { id: 'tune', title: 'Tune', Body: TunePane },
  ],
  start() {
    followEdits();
    followLines();
    followTuner();
  },
});
