import { CameraMenu } from '../camera/CameraMenu.js';
import { DeviceMenu } from '../devices/DeviceMenu.js';
import { InputMenu } from '../files/InputMenu.js';
import { CommandButton } from '../ui/CommandButton.js';
import { CommandItem, Menu } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { ExportMenu } from './ExportMenu.js';
import { useLasting } from './use-lasting.js';

function Progress() {
  const busy = useWorkbench(
    ({ running, checking, opening, timing }) => running || checking || timing === 'profile' || opening !== undefined,
  );
  return useLasting(busy) && <div className="progress" role="progressbar" aria-label="Working" />;
}

export function Toolbar() {
  return (
    <header className="bar toolbar">
      <CommandButton command="run.run" text="Run" className="primary" />
      <CommandButton command="run.stop" text="Stop" className="quiet stop" />
      <CommandButton command="run.live" text="Live" />
      <span className="divider" />
      <span className="split-button">
        <CommandButton command="run.check" text="Check" />
        <Menu label="More checks">
          <CommandItem command="run.check" />
          <CommandItem command="run.check-against" />
        </Menu>
      </span>
      <CommandButton command="debug.start" text="Debug" />
      <CommandButton command="run.profile" text="Profile" />
      <CommandButton command="run.tune" text="Tune" />
      <span className="divider" />
      <CommandButton command="passes.add" text="Add Pass" />
      <CommandButton command="library.open" text="Library" />
      <CommandButton command="capture.program" />
      <span className="divider" />
      <InputMenu />
      <CameraMenu />
      <span className="spacer" />
      <DeviceMenu />
      <span className="divider" />
      <ExportMenu />
      <span className="divider" />
      <CommandButton command="view.toggle-passes" />
      <CommandButton command="view.toggle-source" />
      <CommandButton command="view.toggle-bottom" />
      <Progress />
    </header>
  );
}
