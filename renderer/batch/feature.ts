import { declareFeature } from '../ui/feature.js';
import { batchCommand } from './BatchDialog.js';

declareFeature({ commands: [batchCommand] });
