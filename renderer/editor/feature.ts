import { execute } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';
import { editCommands } from './commands.js';
import { markFindings } from './markers.js';
import { probeCommands } from './probe.js';
import { codeEditor } from './view.js';

declareFeature({
  commands: Object.values({ ...editCommands, ...probeCommands }),
  start() {
    markFindings();
    const { probe } = probeCommands;
    codeEditor.addAction({
      id: probe.id,
      label: probe.label,
      contextMenuGroupId: 'navigation',
      run: () => execute(probe),
    });
  },
});
