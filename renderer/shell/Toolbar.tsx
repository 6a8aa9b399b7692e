import { PanelBottom, PanelLeft } from 'lucide-react';
import { useEffect, useState } from 'react';
import { CameraMenu } from '../camera/CameraMenu.js';
import { DeviceMenu } from '../devices/DeviceMenu.js';
import { InputMenu } from '../files/InputMenu.js';
import { libraryCommands } from '../library/commands.js';
import { passCommands } from '../passes/commands.js';
import { profilerCommands } from '../profiler/commands.js';
import { runCommands } from '../run/commands.js';
import { CommandButton } from '../ui/CommandButton.js';
import { CommandItem, Menu } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { layoutCommands } from './commands.js';
import { ExportMenu } from './ExportMenu.js';

const LONG_MS = 250;

function Progress() {
  const busy = useWorkbench(
    ({ running, checking, opening, timing }) => running || checking || timing === 'profile' || opening !== undefined,
  );
  // A slider starts many runs a second, and an animation for each would cost more than some of them do.
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    const timer = busy ? setTimeout(() => setLong(true), LONG_MS) : undefined;
    return () => {
      clearTimeout(timer);
      setLong(false);
    };
  }, [busy]);
  return isLong && <div className="progress" role="progressbar" aria-label="Working" />;
}

export function Toolbar() {
  return (
    <header className="bar toolbar">
      <CommandButton command={runCommands.run} text="Run" className="primary" />
      <CommandButton command={runCommands.stop} text="Stop" className="quiet stop" />
      <CommandButton command={runCommands.live} text="Live" />
      <span className="divider" />
      <span className="split-button">
        <CommandButton command={runCommands.check} text="Check" />
        <Menu label="More checks">
          <CommandItem command={runCommands.check} />
          <CommandItem command={runCommands.checkAgainst} />
        </Menu>
      </span>
      <CommandButton command={profilerCommands.profile} text="Profile" />
      <CommandButton command={profilerCommands.tune} text="Tune" />
      <span className="divider" />
      <CommandButton command={passCommands.add} text="Add Pass" />
      <CommandButton command={libraryCommands.open} text="Library" />
      <span className="divider" />
      <InputMenu />
      <CameraMenu />
      <span className="spacer" />
      <DeviceMenu />
      <span className="divider" />
      <ExportMenu />
      <span className="divider" />
      <CommandButton command={passCommands.togglePanel} />
      <CommandButton command={{ ...layoutCommands.toggleSource, icon: PanelLeft }} />
      <CommandButton command={{ ...layoutCommands.toggleBottom, icon: PanelBottom }} />
      <Progress />
    </header>
  );
}
