import { declareFeature } from '../ui/feature.js';
import { libraryCommands } from './commands.js';

declareFeature({ commands: Object.values(libraryCommands) });
