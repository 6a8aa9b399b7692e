import { declareFeature } from '../ui/feature.js';
import { runCommands } from './commands.js';

declareFeature({ commands: Object.values(runCommands) });
