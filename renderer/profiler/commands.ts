import { Check, Eraser, FileText, Gauge, Pin, PinOff, SlidersHorizontal } from 'lucide-react';
import { trustSteps } from '../model/documents.js';
import { commitDraft } from '../model/draft.js';
import { canHoldStill, holdStill } from '../model/feed/feed.js';
import { getState } from '../model/store.js';
import type { Command } from '../ui/commands.js';
import { panels, showBottomPane } from '../ui/layout.js';
import { pinBaseline, profile, unpinBaseline } from './profiling.js';
import { exportReport, reportedPane, studyIn, type StudyPane } from './report.js';
import { useProfiler } from './state.js';
import { applicable, applyTrial, forgetTuning, isTuned, tune } from './tuning.js';

/** In pixels, enough for a table and a chart. */
const PANE_HEIGHT = 340;
const [PROFILE_MENU, TUNE_MENU] = [4, 5].map((group) => ({ name: 'Run' as const, group }));

function canTime(): boolean {
  const { device, timing } = getState();
  return device !== undefined && canHoldStill() && !timing;
}

async function begin(pane: StudyPane): Promise<void> {
  commitDraft();
  await holdStill();
  trustSteps();
  showBottomPane(pane);
  const panel = panels.bottom.current;
  if (panel && panel.getSize().inPixels < PANE_HEIGHT) panel.resize(PANE_HEIGHT);
}

const choice = (id: string, label: string, key: 'allDevices' | 'sweep'): Command => ({
  id,
  label,
  menu: PROFILE_MENU,
  checked: () => useProfiler.getState()[key],
  run() {
    useProfiler.setState((state) => ({ [key]: !state[key] }));
    return useProfiler.getState()[key] && canTime() && profilerCommands.profile.run();
  },
});

export const profilerCommands = {
  profile: {
    id: 'run.profile',
    label: 'Profile',
    icon: Gauge,
    keys: 'F6',
    menu: PROFILE_MENU,
    enabled: canTime,
    async run(): Promise<void> {
      await begin('profile');
      const { allDevices, sweep } = useProfiler.getState();
      return profile({ allDevices, sweep });
    },
  },
  allDevices: choice('run.profile-devices', 'Profile on All Devices', 'allDevices'),
  sweep: choice('run.profile-sizes', 'Profile at Other Sizes Too', 'sweep'),
  pin: {
    id: 'run.pin-baseline',
    label: 'Pin This Profile as the Baseline',
    icon: Pin,
    keys: 'Mod+F6',
    menu: PROFILE_MENU,
    enabled: () => studyIn('profile') !== undefined,
    run: pinBaseline,
  },
  unpin: {
    id: 'run.unpin-baseline',
    label: 'Unpin the Baseline',
    icon: PinOff,
    menu: PROFILE_MENU,
    enabled: () => useProfiler.getState().baseline !== undefined,
    run: unpinBaseline,
  },
  tune: {
    id: 'run.tune',
    label: 'Tune',
    icon: SlidersHorizontal,
    keys: 'Shift+F6',
    menu: TUNE_MENU,
    enabled: canTime,
    async run() {
      await begin('tune');
      return tune();
    },
  },
  apply: {
    id: 'run.apply-tuning',
    label: 'Apply the Tuned Configuration',
    icon: Check,
    menu: TUNE_MENU,
    enabled: () => applicable() !== undefined,
    run: applyTrial,
  },
  forget: {
    id: 'run.forget-tuning',
    label: 'Forget the Tuning for This Device',
    icon: Eraser,
    menu: TUNE_MENU,
    enabled: () => isTuned(getState()),
    run: forgetTuning,
  },
  report: {
    id: 'file.export-report',
    label: 'Export Report…',
    icon: FileText,
    menu: { name: 'File', group: 3 },
    enabled: () => studyIn(reportedPane()) !== undefined,
    run() {
      const pane = reportedPane();
      showBottomPane(pane);
      return exportReport(pane);
    },
  },
} satisfies Record<string, Command>;
