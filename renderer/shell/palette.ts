import { allCommands, execute, isEnabled, keysLabel, type Command } from '../ui/commands.js';
import { pick } from '../ui/Picker.js';

const titleOf = ({ menu, label }: Command) => [menu?.name, menu?.submenu, label].filter(Boolean).join(': ');

export const paletteCommand: Command = {
  id: 'view.palette',
  label: 'All Commands…',
  keys: 'Mod+Shift+P',
  menu: { name: 'View', group: 0 },
  run() {
    const choices = allCommands()
      .filter((command) => command !== paletteCommand && isEnabled(command))
      .map((command) => ({
        title: titleOf(command),
        name: command.label,
        icon: command.icon,
        hint: command.keys && keysLabel(command.keys),
        run: () => execute(command.id),
      }))
      .sort((a, b) => a.title.localeCompare(b.title));
    return pick({ title: 'All commands', noun: 'Command', choices });
  },
};
