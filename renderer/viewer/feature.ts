import { arrangementStore } from '../model/view/arrangement.js';
import { followViewWithPatch } from '../model/view/following.js';
import { acceptViewPorts } from '../model/view/host.js';
import { declareFeature } from '../ui/feature.js';
import { axesCommands } from './axes-commands.js';
import { viewerCommands } from './commands.js';

declareFeature({
  commands: [...viewerCommands, ...axesCommands],
  stores: [arrangementStore],
  start() {
    acceptViewPorts();
    followViewWithPatch();
  },
});
