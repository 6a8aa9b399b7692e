import { declareFeature } from '../ui/feature.js';
import { fileCommands } from './commands.js';
import { hostCodeCommands } from './host-code.js';
import { acceptDropsAndPastes } from './open.js';
import { keepTitle } from './title.js';
import { askAboutUnsavedWork } from './UnsavedDialog.js';

declareFeature({
  commands: [...Object.values(fileCommands), ...hostCodeCommands],
  start() {
    keepTitle();
    askAboutUnsavedWork();
    acceptDropsAndPastes();
  },
});
