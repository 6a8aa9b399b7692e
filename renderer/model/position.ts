/** Where the user stands on the input's axes. Sliders, keys, views and runs all follow this one position. */
import type { Shape } from '../../common/picture.js';
import type { Standpoint } from '../../common/project/schema.js';
import type { Position } from '../../common/run/request.js';
import { isSlide } from '../../common/view/slide.js';
import { clamp } from '../../common/view/viewport.js';
import { getState, setState, type Workbench } from './store.js';

/** The axes that have a slider. */
export const STACK_AXES = ['channel', 'slice', 'time'] as const;
export type StackAxis = (typeof STACK_AXES)[number];
export type Axis = keyof Standpoint;
export type Place = Record<Axis, number>;

/** Colour is one channel here, since it is looked at and run together. */
export const countsOf = ({ width = 1, height = 1, depth = 1, times = 1, stains }: Partial<Shape> = {}): Place => ({
  x: width,
  y: height,
  slice: depth,
  channel: stains?.length ?? 1,
  time: times,
});

export const countAlong = ({ input }: Workbench, axis: Axis): number => countsOf(input?.info)[axis];

export const hasAxes = (state: Workbench): boolean => STACK_AXES.some((axis) => countAlong(state, axis) > 1);

/** A slice or a point in time that alone is processed is also the one on show. Any stain can be looked at. */
export const isHeld = ({ input }: Workbench, axis: Axis): boolean =>
  (axis === 'slice' || axis === 'time') && input?.picks?.[axis] !== undefined;

/** It lies within the input, whatever that has become since the user last moved. */
export function positionOf({ input, position }: Workbench): Place {
  const counts = countsOf(input?.info);
  const { slice = position.slice, time = position.time } = input?.picks ?? {};
  const { x = counts.x >> 1, y = counts.y >> 1, channel } = position;
  const within = (axis: Axis, index = 0) => clamp(index, 0, counts[axis] - 1);
  return {
    x: within('x', x),
    y: within('y', y),
    slice: within('slice', slice),
    channel: within('channel', channel),
    time: within('time', time),
  };
}

export function moveTo(wanted: Standpoint): void {
  const state = getState();
  const [now, position] = [positionOf(state), { ...state.position }];
  for (const [axis, index = NaN] of Object.entries(wanted) as [Axis, number | undefined][]) {
    const to = clamp(Math.floor(index), 0, countAlong(state, axis) - 1);
    if (!Number.isNaN(to) && to !== now[axis] && !isHeld(state, axis)) position[axis] = to;
  }
  if (Object.entries(position).some(([axis, index]) => index !== state.position[axis as Axis])) setState({ position });
}

export function stepAlong(axis: Axis, steps: number, { wrap = false } = {}): void {
  const [index, count] = [positionOf(getState())[axis] + steps, countAlong(getState(), axis)];
  moveTo({ [axis]: wrap ? ((index % count) + count) % count : index });
}

/** Processes only this index of an axis, and shows it. Without one, all are processed again. */
export function processOnly(axis: StackAxis, index?: number): void {
  const state = getState();
  const { input, position } = state;
  if (!input) return;
  const { [axis]: dropped, ...others } = input.picks ?? {};
  setState({
    input: { ...input, picks: index === undefined ? others : { ...others, [axis]: index } },
    position: { ...position, [axis]: index ?? positionOf(state)[axis] },
  });
}

/** Sections and projections need the volume in memory, or a pass over it. */
export const depthViewOf = (state: Workbench): Workbench['depthView'] =>
  state.input && countAlong(state, 'slice') > 1 && !isSlide(state.input.info) ? state.depthView : 'slice';

/** What a run for the viewer is narrowed to. An axis that is all in view is left out, and so is run whole. */
export function placeInView(state: Workbench): Position | undefined {
  if (!hasAxes(state)) return undefined;
  const position = positionOf(state);
  const isAllInView = { channel: state.composite, slice: depthViewOf(state) !== 'slice', time: false };
  const isNarrowed = (axis: StackAxis) =>
    countAlong(state, axis) > 1 && state.input?.picks?.[axis] === undefined && !isAllInView[axis];
  return Object.fromEntries(STACK_AXES.filter(isNarrowed).map((axis) => [axis, position[axis]]));
}
