import { declareFeature } from '../ui/feature.js';
import { passCommands } from './commands.js';

declareFeature({ commands: Object.values(passCommands) });
