/** A capture, in the place of the workbench. */
import { Download } from 'lucide-react';
import { useEffect } from 'react';
import { Panel } from 'react-resizable-panels';
import type { CaptureSummary } from '../../common/capture/views/protocol.js';
import { nameOf } from '../model/paths.js';
import { CommandButton } from '../ui/CommandButton.js';
import { CommandItems, Menu } from '../ui/Menu.js';
import { Split } from '../ui/Split.js';
import { Calls, focusCalls } from './Calls.js';
import { Details } from './Details.js';
import { ProgramOutput, Reports } from './Reports.js';
import { useCapture } from './state.js';
import { Timeline } from './Timeline.js';
import './capture.css';

function Bar() {
  const { summary, doing, running, verdict } = useCapture();
  const [program = '', ...rest] = summary?.command ?? [];
  const command = running ?? [nameOf(program), ...rest].join(' ');
  return (
    <header className="bar toolbar">
      <CommandButton command="capture.toggle" text="Workbench" />
      <span className="divider" />
      <CommandButton command="capture.program" text="Capture…" />
      <CommandButton command="capture.stop" text="Stop" />
      <CommandButton command="capture.check" text="Check" />
      <CommandButton command="capture.replay" text="Replay" />
      <span className="divider" />
      <span className="ellipsis spacer" title={summary?.folder}>
        <code>{command}</code>{' '}
        {summary && !running && (
          <span className="muted">
            {summary.ending} · {nameOf(summary.folder)}
          </span>
        )}
      </span>
      <span className="ellipsis" role="status" aria-label="Capture">
        {doing ? `${doing}…` : verdict}
      </span>
      <span className="divider" />
      <Menu label="Export the capture" emblem={Download} face="Export">
        <CommandItems of={['capture.export-report', 'capture.export-trace']} />
      </Menu>
      <CommandButton command="capture.close" />
      {doing && <div className="progress" role="progressbar" aria-label="Working" />}
    </header>
  );
}

function Views({ summary }: { summary: CaptureSummary }) {
  const isShown = useCapture((state) => state.isShown);
  useEffect(() => {
    if (isShown) focusCalls();
  }, [isShown]);
  return (
    <>
      {summary.lanes.length > 0 && <Timeline summary={summary} />}
      <Split id="capture-columns" label="the selected call" orientation="horizontal">
        <Panel id="capture-lists" defaultSize="60%" minSize={460}>
          <Split id="capture-rows" label="the findings" orientation="vertical">
            <Panel id="capture-calls" minSize={120}>
              <Calls />
            </Panel>
            <Panel id="capture-reports" defaultSize="36%" minSize={90}>
              <Reports summary={summary} />
            </Panel>
          </Split>
        </Panel>
        <Panel id="capture-details" minSize={280}>
          <Details />
        </Panel>
      </Split>
    </>
  );
}

/** It stays mounted behind the workbench, and so keeps its zoom and its places. */
export function CaptureView() {
  const isShown = useCapture((state) => state.isShown);
  const summary = useCapture((state) => (state.running === undefined ? state.summary : undefined));
  const isOpening = useCapture(({ doing }) => doing === 'Opening');
  if (!isShown && !summary) return null;
  return (
    <div className="pane capture" inert={!isShown}>
      <Bar />
      <main className="pane">
        {summary ? (
          <Views key={summary.folder} summary={summary} />
        ) : isOpening ? (
          <p className="empty">Reading the calls. The workbench can be used meanwhile.</p>
        ) : (
          <ProgramOutput otherwise="The program is running. What it prints shows here, and Stop keeps the capture up to there." />
        )}
      </main>
    </div>
  );
}
