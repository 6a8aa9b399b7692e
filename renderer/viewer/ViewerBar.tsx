import { useShallow } from 'zustand/react/shallow';
import type { ChannelChoice } from '../../common/view/protocol.js';
import { shownOutput } from '../model/selectors.js';
import { setState } from '../model/store.js';
import { viewerStore } from '../model/view/state.js';
import { CommandButton } from '../ui/CommandButton.js';
import type { Command } from '../ui/commands.js';
import { CommandItems, Menu } from '../ui/Menu.js';
import { Select } from '../ui/Select.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { channelChoices, MODE_COMMANDS, TOOL_COMMANDS, ZOOM_COMMANDS } from './commands.js';
import { DisplaySettings } from './DisplaySettings.js';

const CHANNEL_LABELS = { all: 'All', luma: 'Luma', 0: 'Red', 1: 'Green', 2: 'Blue', 3: 'Alpha' };

const buttons = (commands: Command[]) => commands.map(({ id }) => <CommandButton key={id} command={id} />);

function OutputChoice() {
  const names = useWorkbench(useShallow(({ result }) => result?.outputs.map(({ name }) => name) ?? []));
  const results = useWorkbench(useShallow(({ result }) => result?.passes.map(({ stepResult }) => stepResult) ?? []));
  const shown = useWorkbench((work) => shownOutput(work)?.name);
  if (names.length < 2) return null;
  const group = (label: string, areResults: boolean) => (
    <optgroup label={label}>
      {names.map((name) => results.includes(name) === areResults && <option key={name}>{name}</option>)}
    </optgroup>
  );
  return (
    <select
      aria-label="Output"
      title="Output"
      value={shown}
      onChange={({ target }) => setState({ output: target.value })}
    >
      {group('Results', true)}
      {names.some((name) => !results.includes(name)) && group('Other outputs', false)}
    </select>
  );
}

function ChannelSelect() {
  const offered = useArrangement(useShallow(channelChoices));
  const channel = useViewer((viewer) => viewer.channel);
  const choices = offered.includes(channel) ? offered : [...offered, channel];
  if (choices.length < 2) return null;
  const labels: Partial<Record<ChannelChoice, string>> = offered.includes(4)
    ? { all: 'All', luma: 'Luma' }
    : CHANNEL_LABELS;
  return (
    <Select
      aria-label="Channel"
      title="Channel (C)"
      value={channel}
      choices={choices.map((choice) => [choice, labels[choice] ?? `Channel ${choice}`])}
      onChange={(chosen) => viewerStore.setState({ channel: chosen })}
    />
  );
}

function ZoomMenu() {
  const percent = 100 * useArrangement(({ panels }) => panels[0]?.view.zoom ?? 1);
  return (
    <Menu label="Zoom" face={<span className="zoom">{percent.toFixed(percent < 10 ? 1 : 0)}%</span>}>
      <CommandItems of={ZOOM_COMMANDS.map(({ id }) => id)} />
    </Menu>
  );
}

export function ViewerBar() {
  return (
    <div className="bar viewer-bar" role="toolbar" aria-label="Viewer">
      {buttons(MODE_COMMANDS)}
      <CommandButton command="view.pin" />
      <span className="divider" />
      {buttons(TOOL_COMMANDS)}
      <CommandButton command="run.region" />
      <span className="divider" />
      <OutputChoice />
      <ChannelSelect />
      <DisplaySettings />
      <span className="spacer" />
      <ZoomMenu />
      <CommandButton command="view.fit" />
    </div>
  );
}
