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
import { inMenu, type CommandEntry } from '../ui/commands.js';
import { exportView } from './export-view.js';
import { firstView, zoomTo, zoomToFit } from './navigation.js';

const arrangement = () => arrangementStore.getState();
const viewer = () => viewerStore.getState();
const hasPicture = () => arrangement().panels.length > 0;
const hasBoth = () => Boolean(arrangement().before && arrangement().after);

const modeCommand = (mode: Mode, label: string, icon: LucideIcon, keys: string, enabled = hasBoth): CommandEntry => ({
  label,
  icon,
  keys,
  enabled,
  checked: () => arrangement().mode === mode,
  run: () => viewerStore.setState((old) => ({ mode, flipped: old.mode === 'flip' && !old.flipped })),
});

export const MODE_COMMANDS = inMenu('View', 1, {
  'view.side-by-side': modeCommand('side-by-side', 'Side by Side', Columns2, 'S'),
  'view.wipe': modeCommand('wipe', 'Wipe', SquareSplitHorizontal, 'W'),
  'view.flip': modeCommand('flip', 'Flip between Before and After', Repeat2, 'F'),
  'view.difference': modeCommand('difference', 'Difference', Diff, 'D', () => alignment(arrangement()) !== undefined),
});

const toolCommand = (tool: Tool, label: string, icon: LucideIcon, keys: string): CommandEntry => ({
  label,
  icon,
  keys,
  enabled: hasPicture,
  checked: () => viewer().tool === tool,
  run: () => viewerStore.setState({ tool }),
});

export const TOOL_COMMANDS = inMenu('View', 3, {
  'view.tool.pan': toolCommand('pan', 'Pan', Hand, 'H'),
  'view.tool.region': toolCommand('region', 'Select a Region', SquareDashed, 'R'),
  'view.tool.line': toolCommand('line', 'Draw a Profile Line', Slash, 'L'),
});

const zoomStep = (direction: 1 | -1) => () => zoomTo(steppedZoom(firstView()?.zoom ?? 1, direction));

export const ZOOM_COMMANDS = inMenu('View', 2, {
  'view.zoom-in': { label: 'Zoom In', keys: '=', enabled: hasPicture, run: zoomStep(1) },
  'view.zoom-out': { label: 'Zoom Out', keys: '-', enabled: hasPicture, run: zoomStep(-1) },
  'view.actual-size': { label: 'Actual Pixels', keys: '1', enabled: hasPicture, run: () => zoomTo(1) },
  'view.fit': { label: 'Fit the Picture', icon: Maximize, keys: '0', enabled: hasPicture, run: zoomToFit },
});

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

/** What either side has to choose from. Index 3 is alpha, also in a grey picture. */
export function channelChoices({ before, after }: Arrangement): ChannelChoice[] {
  const formats = [before, after].flatMap((picture) => picture?.info ?? []).filter(({ stains }) => !stains);
  const colours = Math.max(0, ...formats.map(colourChannels));
  const singles = colours > 1 ? Array.from({ length: colours }, (_, index) => index) : [];
  const alpha = colours <= 3 && formats.some(hasAlpha) ? [3] : [];
  return ['all', ...singles, ...alpha, ...(colours > 1 ? (['luma'] as const) : [])];
}

function showNextChannel(): void {
  const choices = channelChoices(arrangement());
  if (countAlong(getState(), 'channel') > 1) stepAlong('channel', 1, { wrap: true });
  else viewerStore.setState(({ channel }) => ({ channel: choices[choices.indexOf(channel) + 1] ?? 'all' }));
}

const labelsOutput = () =>
  getState().result?.outputs.findLast(({ name, info }) => info.kind === 'picture' && isLabels(name));
const isOutlined = () => viewer().overlay.kind === 'outlines' && arrangement().overlay !== undefined;

export const viewerCommands = [
  ...MODE_COMMANDS,
  ...inMenu('View', 1, {
    'view.pin': {
      label: 'Pin the Result to Compare Against',
      icon: Pin,
      keys: 'P',
      enabled: () => isPinned() || Boolean(pinnable()),
      checked: isPinned,
      run: togglePin,
    },
  }),
  ...ZOOM_COMMANDS,
  ...inMenu('View', 2, {
    'view.next-channel': { label: 'Next Channel', keys: 'C', enabled: hasPicture, run: showNextChannel },
    'view.outlines': {
      label: 'Outline the Objects on the Input',
      keys: 'O',
      enabled: () => isOutlined() || (labelsOutput() ?? arrangement().after) !== undefined,
      checked: isOutlined,
      run() {
        const output = isOutlined() ? undefined : (labelsOutput() ?? arrangement().after)?.name;
        viewerStore.setState({ overlay: { output, kind: 'outlines', opacity: 1 } });
      },
    },
  }),
  ...TOOL_COMMANDS,
  ...inMenu('View', 3, {
    'view.clear-marks': {
      label: 'Clear the Region and Line',
      enabled: () => Boolean(viewer().selection ?? viewer().line),
      run: clearMarks,
    },
  }),
  ...inMenu('Run', 5, {
    'run.region': {
      label: 'Run on the Region Alone',
      icon: Focus,
      keys: 'Shift+R',
      enabled: () => Boolean(getState().region ?? (arrangement().input && viewer().selection)),
      checked: () => getState().region !== undefined,
      run: () => setState(({ region }) => ({ region: region ? undefined : viewer().selection })),
    },
  }),
  ...inMenu('File', 3, {
    'file.export-view': {
      label: 'Export View…',
      icon: ImageDown,
      keys: 'Mod+Shift+E',
      enabled: () => hasPicture() || arrangement().table !== undefined,
      run: exportView,
    },
  }),
];
