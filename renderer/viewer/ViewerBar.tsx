import { useShallow } from 'zustand/react/shallow';
import type { ChannelChoice } from '../../common/view/protocol.js';
import { shownOutput } from '../model/selectors.js';
import { setState } from '../model/store.js';
import { viewerStore } from '../model/view/state.js';
import { CommandButton } from '../ui/CommandButton.js';
import type { Command } from '../ui/commands.js';
import { CommandItem, Menu } from '../ui/Menu.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import {
  channelChoices,
  fitCommand,
  MODE_COMMANDS,
  pinCommand,
  regionCommand,
  TOOL_COMMANDS,
  ZOOM_COMMANDS,
} from './commands.js';
import { DisplaySettings } from './DisplaySettings.js';

const CHANNEL_LABELS = { all: 'All', luma: 'Luma', 0: 'Red', 1: 'Green', 2: 'Blue', 3: 'Alpha' };

const buttons = (commands: Command[]) =>
  commands.map((command) => <CommandButton key={command.id} command={command} />);

function OutputChoice() {
  const names = useWorkbench(useShallow(({ result }) => result?.outputs.map(({ name }) => name) ?? []));
  const shown = useWorkbench((work) => shownOutput(work)?.name);
  if (names.length < 2) return null;
  return (
    <select
      aria-label="Output"
      title="Output"
      value={shown}
      onChange={({ target }) => setState({ output: target.value })}
    >
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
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
    <select
      aria-label="Channel"
      title="Channel (C)"
      value={choices.indexOf(channel)}
      onChange={({ target }) => viewerStore.setState({ channel: choices[target.selectedIndex] })}
    >
      {choices.map((choice, index) => (
        <option key={choice} value={index}>
          {labels[choice] ?? `Channel ${choice}`}
        </option>
      ))}
    </select>
  );
}

function ZoomMenu() {
  const percent = 100 * useArrangement(({ panels }) => panels[0]?.view.zoom ?? 1);
  return (
    <Menu label="Zoom" face={<span className="zoom">{percent.toFixed(percent < 10 ? 1 : 0)}%</span>}>
      {ZOOM_COMMANDS.map((command) => (
        <CommandItem key={command.id} command={command} />
      ))}
    </Menu>
  );
}

export function ViewerBar() {
  return (
    <div className="bar viewer-bar" role="toolbar" aria-label="Viewer">
      {buttons([...MODE_COMMANDS, pinCommand])}
      <span className="divider" />
      {buttons([...TOOL_COMMANDS, regionCommand])}
      <span className="divider" />
      <OutputChoice />
      <ChannelSelect />
      <DisplaySettings />
      <span className="spacer" />
      <ZoomMenu />
      {buttons([fitCommand])}
    </div>
  );
}
