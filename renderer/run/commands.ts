import { Crosshair, Play, ShieldCheck, Square, Zap } from 'lucide-react';
import { canHoldStill, holdStill } from '../model/feed/feed.js';
import { runs } from '../model/runs.js';
import { getState, setState } from '../model/store.js';
import type { Command } from '../ui/commands.js';
import { showBottomPane } from '../ui/layout.js';
import { askForReference } from './ReferenceDialog.js';

const hasDevice = () => getState().device !== undefined;
const canCheck = () => hasDevice() && canHoldStill() && !getState().checking;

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
