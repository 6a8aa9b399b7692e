import { arrangementStore } from '../model/view/arrangement.js';
import { acceptViewPorts } from '../model/view/host.js';
import { declareFeature } from '../ui/feature.js';
import { viewerCommands } from './commands.js';

declareFeature({ commands: viewerCommands, stores: [arrangementStore], start: acceptViewPorts });
