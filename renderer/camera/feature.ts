import { feedStore } from '../model/feed/state.js';
import { declareFeature } from '../ui/feature.js';
import { CAMERA_COMMANDS } from './commands.js';

declareFeature({ commands: Object.values(CAMERA_COMMANDS), stores: [feedStore] });
