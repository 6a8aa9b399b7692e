import { ScanEye, X } from 'lucide-react';
import { useCallback } from 'react';
import { CommandButton } from '../commands/CommandButton.js';
import { execute } from '../commands/registry.js';
import { tooltipOf } from '../commands/shortcuts.js';
import { fileCommands } from '../files/commands.js';
import { runCommands } from '../run/commands.js';
import { useWorkbench } from '../store.js';
import { EditorBanners } from './Banners.js';
import { DocumentTabs } from './DocumentTabs.js';
import './editor.css';
import { markFindings } from './markers.js';
import { codeEditor, editorElement } from './view.js';

markFindings();
codeEditor.addAction({
  id: runCommands.probe.id,
  label: runCommands.probe.label,
  contextMenuGroupId: 'navigation',
  run: () => execute(runCommands.probe),
});

function ProbeChip() {
  const probed = useWorkbench((state) => state.probed?.expression);
  if (probed === undefined) return null;
  const command = runCommands.endProbe;
  return (
    <div className="bar probe-bar muted">
      Showing
      <button
        className="probe-chip"
        aria-label={command.label}
        title={tooltipOf(command)}
        onClick={() => void execute(command)}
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
        <CommandButton command={runCommands.probe} />
        <span className="file-buttons">
          <span className="divider" />
          <CommandButton command={fileCommands.newKernel} />
          <CommandButton command={fileCommands.openKernel} />
          <CommandButton command={fileCommands.save} />
        </span>
      </div>
      <EditorBanners />
      <div id="editor-place" className="editor-place" ref={mount} />
      <ProbeChip />
    </section>
  );
}
