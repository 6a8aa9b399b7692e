import { Download } from 'lucide-react';
import { WRITABLE_FORMATS } from '../../common/file-formats.js';
import { batchCommand } from '../batch/BatchDialog.js';
import { hostCodeCommands } from '../files/host-code.js';
import { exportOutput } from '../model/export.js';
import { shownOutput } from '../model/selectors.js';
import { profilerCommands } from '../profiler/commands.js';
import { CommandItem, Menu, MenuHeading, MenuItem, MenuSeparator } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { exportViewCommand } from '../viewer/commands.js';

function Formats() {
  const output = useWorkbench((state) => shownOutput(state)?.name);
  const running = useWorkbench((state) => state.running);
  const kind = useWorkbench((state) => shownOutput(state)?.info.kind ?? 'picture');
  return (
    <>
      <MenuHeading>{output ? `Save ${output} as` : 'Run a kernel first'}</MenuHeading>
      {WRITABLE_FORMATS[kind].map(({ name, endings: [ending = ''] }) => (
        <MenuItem
          key={name}
          hint={`.${ending}`}
          disabled={!output && !running}
          onSelect={() => void exportOutput(ending)}
        >
          {name}…
        </MenuItem>
      ))}
    </>
  );
}

export function ExportMenu() {
  const face = (
    <>
      <Download /> Export
    </>
  );
  return (
    <Menu label="Export" face={face}>
      <Formats />
      <MenuSeparator />
      <CommandItem command={exportViewCommand} />
      <CommandItem command={profilerCommands.report} />
      <MenuSeparator />
      {hostCodeCommands.map((command) => (
        <CommandItem key={command.id} command={command} />
      ))}
      <MenuSeparator />
      <CommandItem command={batchCommand} />
    </Menu>
  );
}
