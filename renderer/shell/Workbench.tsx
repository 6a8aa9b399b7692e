import { Panel } from 'react-resizable-panels';
import { SettingsPane } from '../arguments/SettingsPane.js';
import { Transport } from '../camera/Transport.js';
import { CaptureView } from '../capture/CaptureView.js';
import { LaunchBar } from '../capture/LaunchBar.js';
import { useCapture } from '../capture/state.js';
import { MissingDeviceBanner } from '../devices/DeviceMenu.js';
import { NoDevice } from '../devices/NoDevice.js';
import { EditorPane } from '../editor/EditorPane.js';
import { ProjectBanners } from '../files/ProjectBanners.js';
import { PassesPanel } from '../passes/PassesPanel.js';
import { DialogHost } from '../ui/Dialog.js';
import { panels } from '../ui/layout.js';
import { Notices } from '../ui/Notices.js';
import { Split } from '../ui/Split.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { Viewer } from '../viewer/Viewer.js';
import { BottomPanel } from './BottomPanel.js';
import { StatusBar } from './StatusBar.js';
import { Toolbar } from './Toolbar.js';
import './layout.css';

/** The height of a pane's bar, which is what stays of a collapsed panel. */
const BAR = 32;

function Stage() {
  const findings = useWorkbench((state) => state.deviceFindings);
  return (
    <div className="pane">
      <ProjectBanners />
      <MissingDeviceBanner />
      <LaunchBar />
      <div className="pane-body">
        {findings.length ? (
          <NoDevice findings={findings} />
        ) : (
          <Viewer>
            <Transport />
          </Viewer>
        )}
      </div>
    </div>
  );
}

function Work() {
  const isCovered = useCapture(({ isShown }) => isShown);
  return (
    <div className="workbench" inert={isCovered}>
      <Toolbar />
      <main>
        <PassesPanel />
        <Split id="columns" label="the source" orientation="horizontal">
          <Panel id="source" panelRef={panels.source} defaultSize="43.75%" minSize={380} collapsible>
            <Split id="source-rows" label="the arguments" orientation="vertical">
              <Panel id="editor" minSize={120}>
                <EditorPane />
              </Panel>
              <Panel id="settings" defaultSize="39.5%" minSize={130}>
                <SettingsPane />
              </Panel>
            </Split>
          </Panel>
          <Panel id="results" minSize={420}>
            <Split id="result-rows" label="the bottom panel" orientation="vertical">
              <Panel id="stage" minSize={160}>
                <Stage />
              </Panel>
              <Panel
                id="bottom"
                panelRef={panels.bottom}
                defaultSize="27.4%"
                minSize={100}
                collapsible
                collapsedSize={BAR}
              >
                <BottomPanel />
              </Panel>
            </Split>
          </Panel>
        </Split>
      </main>
      <StatusBar />
    </div>
  );
}

export function Workbench() {
  return (
    <>
      <Work />
      <CaptureView />
      <Notices />
      <DialogHost />
    </>
  );
}
