import { FolderPlus, X } from 'lucide-react';
import { parseDefinitions, parseFolders, splitDefinition } from '../../common/bindings/build-options.js';
import { findingsOf } from '../../common/findings/failure.js';
import { runRequestSchema } from '../../common/run/request.js';
import { showFindings, showNotice } from '../model/notices.js';
import { selectedStep } from '../model/selectors.js';
import { addIncludeFolder, changeSettings } from '../model/settings.js';
import { setState } from '../model/store.js';
import { Field } from '../ui/Field.js';
import { IconButton } from '../ui/IconButton.js';
import { useWorkbench } from '../ui/use-workbench.js';

interface ListProps {
  /** What one entry is called. */
  noun: string;
  entries: string[];
  placeholder: string;
  /** The entries that one field's text stands for. */
  parse: (text: string) => string[];
  onChange: (entries: string[]) => void;
}

/** A field for each entry, and an empty one for the next. */
function ListFields({ noun, entries, placeholder, parse, onChange }: ListProps) {
  function replace(index: number, text: string): void {
    try {
      onChange(entries.toSpliced(index, 1, ...parse(text)));
    } catch (thrown) {
      showFindings(findingsOf(thrown));
    }
  }
  return (
    <div className="list-fields">
      {entries.map((entry, index) => (
        <span key={index} className="inline">
          <Field label={`${noun} ${index + 1}`} value={entry} onCommit={(text) => replace(index, text)} />
          <IconButton icon={X} label={`Remove ${entry}`} title="Remove" onClick={() => replace(index, '')} />
        </span>
      ))}
      <Field
        label={`New ${noun}`}
        placeholder={placeholder}
        value=""
        onCommit={(text) => replace(entries.length, text)}
      />
    </div>
  );
}

function setDeadline(text: string): void {
  const timeoutSeconds = runRequestSchema.shape.timeoutSeconds.safeParse(Number(text)).data;
  if (timeoutSeconds) setState({ timeoutSeconds });
  else showNotice('The deadline is a number of seconds, above 0 and up to a day.');
}

export function BuildSettings() {
  const { defines = {}, includeFolders = [], buildOptions = '' } = useWorkbench(selectedStep);
  const timeoutSeconds = useWorkbench((state) => state.timeoutSeconds);
  return (
    <div className="form build-settings">
      <span>Definitions</span>
      <ListFields
        noun="definition"
        placeholder="NAME=VALUE"
        entries={Object.entries(defines).map((pair) => pair.join('='))}
        parse={(text) => parseDefinitions(text).map((pair) => pair.join('='))}
        onChange={(entries) => changeSettings({ defines: Object.fromEntries(entries.map(splitDefinition)) })}
      />
      <span>Include folders</span>
      <span className="inline folders">
        <ListFields
          noun="include folder"
          placeholder="Besides the kernel’s own"
          entries={includeFolders}
          parse={parseFolders}
          onChange={(entries) => changeSettings({ includeFolders: entries })}
        />
        <button onClick={() => void addIncludeFolder()}>
          <FolderPlus /> Add…
        </button>
      </span>
      <span>Options</span>
      <Field
        label="Build options"
        placeholder="-cl-fast-relaxed-math -D A=1 -D B=2"
        value={buildOptions}
        onCommit={(text) => changeSettings({ buildOptions: text })}
      />
      <span>Deadline</span>
      <span className="inline">
        <Field label="Deadline in seconds" size={6} value={String(timeoutSeconds)} onCommit={setDeadline} />
        <span className="muted">seconds, after which a kernel is stopped</span>
      </span>
    </div>
  );
}
