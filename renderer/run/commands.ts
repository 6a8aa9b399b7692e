import { Crosshair, Play, ScanEye, ShieldCheck, Square, Zap } from 'lucide-react';
import { canHoldStill, holdStill } from '../model/feed/feed.js';
import type { Command } from '../commands/registry.js';
import { startProbe } from '../editor/probe.js';
import { showBottomPane } from '../layout/panels.js';
import { commitDraft } from '../model/draft.js';
import { runs } from '../model/runs.js';
import { useWorkbench } from '../store.js';
import { askForReference } from './ReferenceDialog.js';

const { getState, setState } = useWorkbench;

const hasDevice = () => getState().device !== undefined;
const canCheck = () => hasDevice() && canHoldStill() && !getState().checking;

export const commitTypedField = commitDraft;

export const runCommands = {
  run: {
    id: 'run.run',
    label: 'Run',
    icon: Play,
    keys: 'Mod+Enter',
    menu: { name: 'Run', group: 1 },
    enabled: hasDevice,
    run: () => runs.run(),
  },
  stop: {
    id: 'run.stop',
    label: 'Stop',
    icon: Square,
    keys: 'Shift+F5',
    menu: { name: 'Run', group: 1 },
    enabled: () => getState().running || getState().checking || getState().streaming || !!getState().timing,
    run: () => runs.stop(),
  },
  live: {
    id: 'run.live',
    label: 'Live: Run on Each Change',
    icon: Zap,
    keys: 'Mod+Shift+Enter',
    menu: { name: 'Run', group: 1 },
    checked: () => getState().live,
    run: () => setState(({ live }) => ({ live: !live })),
  },
  check: {
    id: 'run.check',
    label: 'Check for Mistakes',
    icon: ShieldCheck,
    keys: 'F7',
    menu: { name: 'Run', group: 2 },
    enabled: canCheck,
    async run() {
      await holdStill();
      showBottomPane('problems');
      return runs.check();
    },
  },
  checkAgainst: {
    id: 'run.check-against',
    label: 'Check Against a Reference…',
    keys: 'Shift+F7',
    menu: { name: 'Run', group: 2 },
    enabled: canCheck,
    async run() {
      await holdStill();
      const expect = await askForReference();
      if (!expect) return;
      showBottomPane('problems');
      await runs.check({ expect });
    },
  },
  probe: {
    id: 'run.probe',
    label: 'Show Value as a Picture',
    icon: ScanEye,
    keys: 'F9',
    menu: { name: 'Run', group: 3 },
    enabled: hasDevice,
    run: () => startProbe() && runs.refresh(),
  },
  endProbe: {
    id: 'run.end-probe',
    label: 'Show the Result Again',
    keys: 'Shift+F9',
    menu: { name: 'Run', group: 3 },
    enabled: () => getState().probed !== undefined,
    run() {
      setState({ probed: undefined });
      return runs.refresh();
    },
  },
  printAtPixel: {
    id: 'run.print-at-pixel',
    label: 'Limit printf to the Clicked Pixel',
    icon: Crosshair,
    keys: 'Mod+F9',
    menu: { name: 'Run', group: 3 },
    checked: () => getState().printAtPixel,
    run() {
      setState(({ printAtPixel }) => ({ printAtPixel: !printAtPixel }));
      showBottomPane('output');
    },
  },
} satisfies Record<string, Command>;
