/** Moving along a stack's axes, and the ways to look at one. */
import { Blend, Layers, Pause, PanelsRightBottom, Play } from 'lucide-react';
import { isSlide } from '../../common/view/slide.js';
import { exportOutput, showsPart } from '../model/export.js';
import {
  countAlong,
  depthViewOf,
  isHeld,
  positionOf,
  processOnly,
  stepAlong,
  type StackAxis,
} from '../model/position.js';
import { getState, setState, type Workbench } from '../model/store.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { canPlay, togglePlaying } from '../model/view/following.js';
import { stainOf } from '../model/view/planes.js';
import { viewerStore } from '../model/view/state.js';
import { inMenu, type CommandEntry } from '../ui/commands.js';

const has = (axis: StackAxis) => countAlong(getState(), axis) > 1;
const isPicked = (axis: StackAxis) => getState().input?.picks?.[axis] !== undefined;
const isPlaying = () => viewerStore.getState().playing !== undefined;

const step = (label: string, keys: string, axis: StackAxis, steps: number): CommandEntry => ({
  label,
  keys,
  enabled: () => has(axis) && !isHeld(getState(), axis),
  run: () => stepAlong(axis, steps),
});

const depthView = (
  view: Workbench['depthView'],
  entry: Pick<CommandEntry, 'label' | 'icon' | 'keys'>,
): CommandEntry => ({
  ...entry,
  enabled: () => has('slice') && !isHeld(getState(), 'slice') && !isSlide(getState().input!.info),
  checked: () => depthViewOf(getState()) === view,
  run: () => setState((old) => ({ depthView: old.depthView === view ? 'slice' : view })),
});

const only = (label: string, axis: StackAxis, keys?: string): CommandEntry => ({
  label,
  keys,
  enabled: () => has(axis) || isPicked(axis),
  checked: () => isPicked(axis),
  run: () => processOnly(axis, isPicked(axis) ? undefined : positionOf(getState())[axis]),
});

function exportPlane(): Promise<void> {
  return exportOutput(undefined, ({ ref }) => {
    const { after, position } = arrangementStore.getState();
    return { ...ref, part: after && stainOf(after, position.channel).ref.part };
  });
}

export const axesCommands = [
  ...inMenu('View', 2.2, {
    'view.previous-slice': step('Previous Slice', '[', 'slice', -1),
    'view.next-slice': step('Next Slice', ']', 'slice', 1),
    'view.earlier': step('Previous Point in Time', ',', 'time', -1),
    'view.later': step('Next Point in Time', '.', 'time', 1),
    'view.play': {
      label: 'Play along Time',
      icon: Play,
      keys: 'Space',
      enabled: () => canPlay() && !isPlaying(),
      run: togglePlaying,
    },
    'view.pause': { label: 'Pause', icon: Pause, keys: 'Space', enabled: isPlaying, run: togglePlaying },
    'view.composite': {
      label: 'Composite of the Stains',
      icon: Blend,
      keys: 'Shift+C',
      enabled: () => has('channel'),
      checked: () => has('channel') && getState().composite,
      run: () => setState(({ composite }) => ({ composite: !composite })),
    },
    'view.sections': depthView('sections', { label: 'XZ and YZ Views', icon: PanelsRightBottom, keys: 'X' }),
    'view.projection': depthView('max', { label: 'Maximum Projection', icon: Layers, keys: 'M' }),
  }).map((command) => ({ ...command, menu: { name: 'View' as const, group: 2.2, submenu: 'Stack' } })),
  ...inMenu('View', 2.2, {
    'view.scale-bar': {
      label: 'Scale Bar',
      keys: 'B',
      enabled: () => getState().input?.info.spacing !== undefined,
      checked: () => viewerStore.getState().scaleBar,
      run: () => viewerStore.setState(({ scaleBar }) => ({ scaleBar: !scaleBar })),
    },
  }),
  ...inMenu('Run', 5, {
    'run.only-stain': only('Process Only This Stain', 'channel', 'Shift+O'),
    'run.only-slice': only('Process Only This Slice', 'slice'),
    'run.only-time': only('Process Only This Point in Time', 'time'),
    'run.planes': {
      label: 'Process Slice by Slice',
      keys: 'Shift+P',
      enabled: () => has('slice') || getState().planes,
      checked: () => getState().planes,
      run: () => setState(({ planes }) => ({ planes: !planes })),
    },
  }),
  ...inMenu('File', 3, {
    'file.export-plane': {
      label: 'Export the Plane on Show…',
      enabled() {
        const { after } = arrangementStore.getState();
        return showsPart(getState()) && after !== undefined && !after.section;
      },
      run: exportPlane,
    },
  }),
];
