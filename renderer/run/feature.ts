import { Crosshair, Play, ShieldCheck, Square, Zap } from 'lucide-react';
import { canHoldStill, holdStill } from '../model/feed/feed.js';
import { hasDevice, runs } from '../model/runs.js';
import { getState, setState } from '../model/store.js';
import { inMenu } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { showBottomPane } from '../ui/layout.js';
import { askForReference } from './ReferenceDialog.js';

const canCheck = () => hasDevice() && canHoldStill() && !getState().checking;

const commands = [
  ...inMenu('Run', 1, {
    'run.run': { label: 'Run', icon: Play, keys: 'Mod+Enter', enabled: hasDevice, run: () => runs.run() },
    'run.stop': {
      label: 'Stop',
      icon: Square,
      keys: 'Shift+F5',
      enabled: () => getState().running || getState().checking || getState().streaming || !!getState().timing,
      run: () => runs.stop(),
    },
    'run.live': {
      label: 'Live: Run on Each Change',
      icon: Zap,
      keys: 'Mod+Shift+Enter',
      checked: () => getState().live,
      run: () => setState(({ live }) => ({ live: !live })),
    },
  }),
  ...inMenu('Run', 2, {
    'run.check': {
      label: 'Check for Mistakes',
      icon: ShieldCheck,
      keys: 'F7',
      enabled: canCheck,
      async run() {
        await holdStill();
        showBottomPane('problems');
        return runs.check();
      },
    },
    'run.check-against': {
      label: 'Check Against a Reference…',
      keys: 'Shift+F7',
      enabled: canCheck,
      async run() {
        await holdStill();
        const expect = await askForReference();
        if (!expect) return;
        showBottomPane('problems');
        await runs.check({ expect });
      },
    },
  }),
  ...inMenu('Run', 3, {
    'run.print-at-pixel': {
      label: 'Limit printf to the Clicked Pixel',
      icon: Crosshair,
      keys: 'Mod+F9',
      checked: () => getState().printAtPixel,
      run() {
        setState(({ printAtPixel }) => ({ printAtPixel: !printAtPixel }));
        showBottomPane('output');
      },
    },
  }),
];

declareFeature({ commands });
