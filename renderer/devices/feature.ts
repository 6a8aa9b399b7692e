import { declareFeature } from '../ui/feature.js';
import { deviceDetailsCommand } from './DeviceDetails.js';

declareFeature({ commands: [deviceDetailsCommand] });
