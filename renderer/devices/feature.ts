import { hasDevice } from '../model/runs.js';
import { inMenu } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { showDeviceDetails } from './DeviceDetails.js';

declareFeature({
  commands: inMenu('Run', 9, {
    'run.devices': { label: 'Device Details…', enabled: hasDevice, run: showDeviceDetails },
  }),
});
