import { Download } from 'lucide-react';
import { WRITABLE_FORMATS } from '../../common/file-formats.js';
import { HOST_CODE_TARGETS } from '../../common/recording.js';
import { exportOutput } from '../model/export.js';
import { shownOutput } from '../model/selectors.js';
import { CommandItem, CommandItems, Menu, MenuHeading, MenuItem, MenuSeparator } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';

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
  return (
    <Menu label="Export" emblem={Download} face="Export">
      <Formats />
      <MenuSeparator />
      <CommandItem command="file.export-plane" />
      <CommandItem command="file.export-view" />
      <CommandItem command="file.export-report" />
      <MenuSeparator />
      <CommandItems of={Object.keys(HOST_CODE_TARGETS).map((to) => `file.export-${to}`)} />
      <MenuSeparator />
      <CommandItem command="run.batch" />
    </Menu>
  );
}
