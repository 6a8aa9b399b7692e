import { ScanEye, X } from 'lucide-react';
import { useCallback } from 'react';
import { CommandButton } from '../ui/CommandButton.js';
import { commandOf, execute, tooltipOf } from '../ui/commands.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { EditorBanners } from './Banners.js';
import { DocumentTabs } from './DocumentTabs.js';
import { editorElement } from './view.js';
import './editor.css';

function ProbeChip() {
  const probed = useWorkbench((state) => state.probed?.expression);
  if (probed === undefined) return null;
  const command = commandOf('run.end-probe');
  return (
    <div className="bar below probe-bar muted">
      Showing
      <button
        className="probe-chip"
        aria-label={command.label}
        title={tooltipOf(command)}
        onClick={() => void execute(command.id)}
      >
        <ScanEye />
        <code className="ellipsis">{probed}</code>
        <X />
      </button>
    </div>
  );
}

export function EditorPane() {
  const mount = useCallback((place: HTMLElement | null) => place?.append(editorElement), []);
  return (
    <section className="pane editor-pane" aria-label="Editor">
      <div className="bar">
        <DocumentTabs />
        <span className="spacer" />
        <CommandButton command="run.probe" />
        <span className="file-buttons">
          <span className="divider" />
          <CommandButton command="file.new" />
          <CommandButton command="file.open" />
          <CommandButton command="file.save" />
        </span>
      </div>
      <EditorBanners />
      <div id="editor-place" className="editor-place" ref={mount} />
      <ProbeChip />
    </section>
  );
}
