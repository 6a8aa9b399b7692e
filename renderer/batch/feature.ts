import { Images } from 'lucide-react';
import { hasDevice } from '../model/runs.js';
import { inMenu } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { openBatchDialog } from './BatchDialog.js';

declareFeature({
  commands: inMenu('Run', 1, {
    'run.batch': {
      label: 'Run on a Folder (Batch)…',
      icon: Images,
      keys: 'Mod+Alt+B',
      enabled: hasDevice,
      run: openBatchDialog,
    },
  }),
});
