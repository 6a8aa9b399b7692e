import {
  Columns2,
  Diff,
  Focus,
  Hand,
  ImageDown,
  Maximize,
  Pin,
  Repeat2,
  Slash,
  SquareDashed,
  SquareSplitHorizontal,
  type LucideIcon,
} from 'lucide-react';
import { unwrap } from '../../common/findings/failure.js';
import { colourChannels, hasAlpha } from '../../common/view/channels.js';
import type { ChannelChoice } from '../../common/view/protocol.js';
import { steppedZoom } from '../../common/view/viewport.js';
import { bridge } from '../model/bridge.js';
import { countAlong, stepAlong } from '../model/position.js';
import { getState, setState } from '../model/store.js';
import { arrangementStore, type Arrangement } from '../model/view/arrangement.js';
import { alignment, isLabels } from '../model/view/pictures.js';
import { clearMarks, viewerStore, type Mode, type Tool } from '../model/view/state.js';
import type { Command } from '../ui/commands.js';
import { exportView } from './export-view.js';
import { firstView, zoomTo, zoomToFit } from './navigation.js';

const arrangement = () => arrangementStore.getState();
const viewer = () => viewerStore.getState();
const hasPicture = () => arrangement().panels.length > 0;
const hasBoth = () => Boolean(arrangement().before && arrangement().after);
const inView = (group: number) => ({ name: 'View', group }) as const;

function modeCommand(mode: Mode, label: string, icon: LucideIcon, keys: string, enabled = hasBoth): Command {
  return {
    id: `view.${mode}`,
    label,
    icon,
    keys,
    menu: inView(1),
    enabled,
    checked: () => arrangement().mode === mode,
    run: () => viewerStore.setState((old) => ({ mode, flipped: old.mode === 'flip' && !old.flipped })),
  };
}

export const MODE_COMMANDS = [
  modeCommand('side-by-side', 'Side by Side', Columns2, 'S'),
  modeCommand('wipe', 'Wipe', SquareSplitHorizontal, 'W'),
  modeCommand('flip', 'Flip between Before and After', Repeat2, 'F'),
  modeCommand('difference', 'Difference', Diff, 'D', () => alignment(arrangement()) !== undefined),
];

function toolCommand(tool: Tool, label: string, icon: LucideIcon, keys: string): Command {
  return {
    id: `view.tool.${tool}`,
    label,
    icon,
    keys,
    menu: inView(3),
    enabled: hasPicture,
    checked: () => viewer().tool === tool,
    run: () => viewerStore.setState({ tool }),
  };
}

export const TOOL_COMMANDS = [
  toolCommand('pan', 'Pan', Hand, 'H'),
  toolCommand('region', 'Select a Region', SquareDashed, 'R'),
  toolCommand('line', 'Draw a Profile Line', Slash, 'L'),
];

const zoomCommand = (id: string, label: string, keys: string, run: () => void): Command => ({
  id: `view.${id}`,
  label,
  keys,
  menu: inView(2),
  enabled: hasPicture,
  run,
});
const zoomStep = (direction: 1 | -1) => () => zoomTo(steppedZoom(firstView()?.zoom ?? 1, direction));

export const fitCommand: Command = { ...zoomCommand('fit', 'Fit the Picture', '0', zoomToFit), icon: Maximize };
export const ZOOM_COMMANDS = [
  zoomCommand('zoom-in', 'Zoom In', '=', zoomStep(1)),
  zoomCommand('zoom-out', 'Zoom Out', '-', zoomStep(-1)),
  zoomCommand('actual-size', 'Actual Pixels', '1', () => zoomTo(1)),
  fitCommand,
];

/** The result, unless it is of an earlier input. */
function pinnable() {
  const { input, after } = arrangement();
  return input && !after?.input ? undefined : (after?.whole ?? after);
}

/** A captured launch puts its own picture there, which is not the user's pin. */
const isPinned = () => viewer().pinned?.title === 'Pinned';

async function togglePin(): Promise<void> {
  const after = isPinned() ? undefined : pinnable();
  const ref = after && unwrap(await bridge.hold(after.ref));
  viewerStore.setState({ pinned: ref && { ...after, title: 'Pinned', ref } });
}

export const pinCommand: Command = {
  id: 'view.pin',
  label: 'Pin the Result to Compare Against',
  icon: Pin,
  keys: 'P',
  menu: inView(1),
  enabled: () => isPinned() || Boolean(pinnable()),
  checked: isPinned,
  run: togglePin,
};

export const regionCommand: Command = {
  id: 'run.region',
  label: 'Run on the Region Alone',
  icon: Focus,
  keys: 'Shift+R',
  menu: { name: 'Run', group: 5 },
  enabled: () => Boolean(getState().region ?? (arrangement().input && viewer().selection)),
  checked: () => getState().region !== undefined,
  run: () => setState(({ region }) => ({ region: region ? undefined : viewer().selection })),
};

const clearMarksCommand: Command = {
  id: 'view.clear-marks',
  label: 'Clear the Region and Line',
  menu: inView(3),
  enabled: () => Boolean(viewer().selection ?? viewer().line),
  run: clearMarks,
};

export const exportViewCommand: Command = {
  id: 'file.export-view',
  label: 'Export View…',
  icon: ImageDown,
  keys: 'Mod+Shift+E',
  menu: { name: 'File', group: 3 },
  enabled: () => hasPicture() || arrangement().table !== undefined,
  run: exportView,
};

/** What either side has to choose from. Index 3 is alpha, also in a grey picture. */
export function channelChoices({ before, after }: Arrangement): ChannelChoice[] {
  const formats = [before, after].flatMap((picture) => picture?.info ?? []).filter(({ stains }) => !stains);
  const colours = Math.max(0, ...formats.map(colourChannels));
  const singles = colours > 1 ? Array.from({ length: colours }, (_, index) => index) : [];
  const alpha = colours <= 3 && formats.some(hasAlpha) ? [3] : [];
  return ['all', ...singles, ...alpha, ...(colours > 1 ? (['luma'] as const) : [])];
}

const nextChannelCommand: Command = {
  id: 'view.next-channel',
  label: 'Next Channel',
  keys: 'C',
  menu: inView(2),
  enabled: hasPicture,
  run() {
    const choices = channelChoices(arrangement());
    if (countAlong(getState(), 'channel') > 1) stepAlong('channel', 1, { wrap: true });
    else viewerStore.setState(({ channel }) => ({ channel: choices[choices.indexOf(channel) + 1] ?? 'all' }));
  },
};

const labelsOutput = () =>
  getState().result?.outputs.findLast(({ name, info }) => info.kind === 'picture' && isLabels(name));
const isOutlined = () => viewer().overlay.kind === 'outlines' && arrangement().overlay !== undefined;

const outlinesCommand: Command = {
  id: 'view.outlines',
  label: 'Outline the Objects on the Input',
  keys: 'O',
  menu: inView(2),
  enabled: () => isOutlined() || (labelsOutput() ?? arrangement().after) !== undefined,
  checked: isOutlined,
  run() {
    const output = isOutlined() ? undefined : (labelsOutput() ?? arrangement().after)?.name;
    viewerStore.setState({ overlay: { output, kind: 'outlines', opacity: 1 } });
  },
};

export const viewerCommands = [
  ...MODE_COMMANDS,
  pinCommand,
  ...ZOOM_COMMANDS,
  nextChannelCommand,
  outlinesCommand,
  ...TOOL_COMMANDS,
  clearMarksCommand,
  regionCommand,
  exportViewCommand,
];
