import type { DeviceManager } from '../engine/device-manager.js';
import type { OpenWork } from '../engine/door/open-work.js';
import type { ChosenPaths } from './chosen-paths.js';
import type { UtilityHosts } from './utility-hosts.js';
import type { WorkbenchWindow } from './window.js';

/** What the handlers of the page's calls work with. */
export interface AppParts {
  engine: DeviceManager;
  hosts: UtilityHosts;
  window: WorkbenchWindow;
  chosen: ChosenPaths;
  work: OpenWork;
}
