import { declareFeature } from '../ui/feature.js';
import { profilerCommands } from './commands.js';
import { ProfilePane, ProfileVerdict } from './ProfilePane.js';
import { followEdits } from './profiling.js';
import { useProfiler, useTuner } from './state.js';
import { TunePane } from './TunePane.js';
import { followTuner } from './tuning.js';

declareFeature({
  commands: Object.values(profilerCommands),
  stores: [useProfiler, useTuner],
  panes: [
    { id: 'profile', title: 'Profile', Body: ProfilePane, Badge: ProfileVerdict },
    { id: 'tune', title: 'Tune', Body: TunePane },
  ],
  start() {
    followEdits();
    followTuner();
  },
});
