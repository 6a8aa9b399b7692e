import { shallow } from 'zustand/shallow';
import type { MenuItem } from '../../common/ipc.js';
import { bridge, onEvent } from '../model/bridge.js';
import { allCommands, execute, isEnabled, onCommandsChanged, type Command } from '../ui/commands.js';

/** A dragged slider starts and ends many runs a second. */
const SETTLE_MS = 150;

function itemsOf(command: Command): MenuItem[] {
  const { id, label, keys, menu } = command;
  if (!menu) return [];
  const state = { enabled: isEnabled(command), checked: command.checked?.() };
  return [{ id, label, keys, menu: menu.name, group: menu.group, submenu: menu.submenu, ...state }];
}

/** Keeps the system's menu bar in step with the commands, and runs the one that is chosen there. */
export function syncMenuBar(): void {
  let shown: unknown[] = [];
  let timer: number | undefined;
  const update = () => {
    timer = undefined;
    const commands = allCommands();
    const wanted = commands.flatMap((command) => [command, isEnabled(command), command.checked?.()]);
    if (!shallow(wanted, shown)) void bridge.setMenu(commands.flatMap(itemsOf));
    shown = wanted;
  };
  const updateSoon = () => (timer ??= setTimeout(update, SETTLE_MS));
  update();
  onCommandsChanged(updateSoon);

  onEvent((event) => {
    const command = event.kind === 'command' && allCommands().find(({ id }) => id === event.id);
    if (!command) return;
    // The system has flipped the item's tick, whatever the command makes of it.
    shown = [];
    updateSoon();
    void execute(command.id);
  });
}
