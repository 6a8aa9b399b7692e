import { Download } from 'lucide-react';
import { useSyncExternalStore } from 'react';
import { REPORT_FORMATS } from '../../common/study.js';
import { onCommandsChanged } from '../ui/commands.js';
import { Menu, MenuItem } from '../ui/Menu.js';
import { exportReport, studyIn, type StudyPane } from './report.js';

export function ReportMenu({ pane }: { pane: StudyPane }) {
  const enabled = useSyncExternalStore(onCommandsChanged, () => studyIn(pane) !== undefined);
  return (
    <Menu label="Export a report" emblem={Download} face="Report">
      {REPORT_FORMATS.map(({ id, name, endings: [ending] }) => (
        <MenuItem key={id} hint={`.${ending}`} disabled={!enabled} onSelect={() => void exportReport(pane, id)}>
          {name}…
        </MenuItem>
      ))}
    </Menu>
  );
}
