/** Holds a launch's sizes against the kernel, the pictures and the device. */
import { error, note, warning, type Finding, type LaunchField, type Remedy } from '../findings/finding.js';
import { pixelsIn } from '../plan/buffer-format.js';
import { groupLimitOf } from '../plan/group-size.js';
import { highestDimension } from '../plan/infer.js';
import { memoriesOf, memoryOf, type Memory, type PassPlan } from '../plan/plan.js';
import { usualLocalSize } from '../plan/refusals.js';
import { product, roundUp, showSizes } from '../sizes.js';
import { idCallFor } from '../source/analysis/indexing.js';
import type { PlannedLaunch } from './planned-launch.js';

const AXES = ['x', 'y', 'z'];
const MAX_WORK_GROUPS = 2 ** 32 - 1;

function setLaunch(label: string, field: LaunchField | 'round', value: string): Remedy {
  return { label, kind: 'launch', field, value };
}

function checkRequiredSize({ plan: { launch }, kernel }: PlannedLaunch): Finding | undefined {
  const required = kernel.requiredLocalSize;
  if (!required || required.every((size, i) => size === (launch.local?.[i] ?? 1))) return undefined;
  return error('local-size-contradicts-kernel', {
    message: `${kernel.name} requires work-groups of ${showSizes(required)}, and the local size is ${showSizes(launch.local ?? [1])}.`,
    launch: 'local',
    line: kernel.place.line,
    remedy: setLaunch('Use the required local size', 'local', ''),
  });
}

function checkGroupLimits(planned: PlannedLaunch): Finding | undefined {
  const { plan, kernel, device } = planned;
  const { local } = plan.launch;
  if (!local) return undefined;
  const { workItemSizes, workGroupSize } = device.limits;
  const axis = local.findIndex((size, i) => size > (workItemSizes[i] ?? 1));
  const limit = groupLimitOf(planned);
  if (axis < 0 && product(local) <= limit) return undefined;
  const problem =
    product(local) > limit
      ? `has ${product(local)} work-items, and ${device.name} allows ${limit}${limit < workGroupSize ? ' for this kernel' : ''}`
      : `is ${local[axis]} along ${AXES[axis]}, and ${device.name} allows ${workItemSizes[axis]}`;
  const value = usualLocalSize(kernel);
  return error('local-size-too-large', {
    message: `A work-group of ${showSizes(local)} ${problem}.`,
    fix: `Use a smaller local size, such as ${value}. It is the size of one group, not the number of groups.`,
    launch: 'local',
    remedy: kernel.requiredLocalSize ? undefined : setLaunch(`Set the local size to ${value}`, 'local', value),
  });
}

function checkDivision({ plan: { launch }, kernel }: PlannedLaunch): Finding | undefined {
  const { global, local } = launch;
  if (!local || global.every((size, i) => size % local[i]! === 0)) return undefined;
  const rounded = showSizes(global.map((size, i) => roundUp(size, local[i]!)));
  const isGuarded =
    !kernel.dimensions.globalSize &&
    global.every((size, i) => size % local[i]! === 0 || kernel.guardedDimensions.includes(i));
  return error('local-size-does-not-divide', {
    message: `The global size ${showSizes(global)} is not a multiple of the local size ${showSizes(local)}.`,
    fix: isGuarded
      ? `Round the global size up to ${rounded} (--round local on the command line): the kernel stops the extra work-items.`
      : `Choose a local size that divides it; or pass the picture's size as arguments, return early past it, and round up to ${rounded}.`,
    launch: 'local',
    remedy: isGuarded ? setLaunch(`Round up to ${rounded}`, 'round', 'local') : undefined,
  });
}

function checkCount({ plan: { launch } }: PlannedLaunch): Finding | undefined {
  const { global, local } = launch;
  if (product(global) / product(local ?? [1]) <= MAX_WORK_GROUPS) return undefined;
  return error('launch-too-large', {
    message: `The global size ${showSizes(global)} may take more than ${MAX_WORK_GROUPS} work-groups.`,
    launch: 'global',
  });
}

/** The largest sides among the pictures, or the largest length for a launch of one dimension. */
function extentOf(plan: PassPlan, isFlat: boolean): number[] {
  const memories = memoriesOf(plan).map(({ memory }) => memory);
  if (isFlat) return [Math.max(...memories.map((memory) => pixelsIn(memory) * memory.format.stride))];
  const pictures = memories.filter(({ dimensions }) => dimensions === 2);
  const sides = (['width', 'height', 'depth'] as const).slice(0, plan.takesVolume ? 3 : 2);
  return pictures.length ? sides.map((side) => Math.max(...pictures.map((each) => each[side] ?? 1))) : [];
}

const outputsOf = (plan: PassPlan): Memory[] =>
  plan.outputs.flatMap(({ argument }) => memoryOf(plan, argument)?.memory ?? []);

function checkDimensions({ plan, kernel }: PlannedLaunch): Finding | undefined {
  const { global } = plan.launch;
  const [, height = 1] = extentOf(plan, false);
  const asksRow = kernel.dimensions.globalId?.includes(1) ?? false;
  const makesPicture = outputsOf(plan).some(({ dimensions }) => dimensions === 2);
  if (global.length > 1 || !asksRow || height === 1 || !makesPicture) return undefined;
  // A loop that strides by the global size covers the picture from any launch.
  if (kernel.dimensions.globalSize?.includes(1) && kernel.guardedDimensions.includes(1)) return undefined;
  return warning('launch-dimensions', {
    message: `The launch has one dimension (${global[0]}), so get_global_id(1) is always 0 and only the first of ${height} rows is processed.`,
    fix: 'Launch in two dimensions: width, height.',
    launch: 'global',
    remedy: setLaunch('Launch over width, height', 'global', 'width, height'),
  });
}

function checkOffset({ plan, kernel }: PlannedLaunch): Finding | undefined {
  const { asked, offset } = plan.launch;
  if (!offset || kernel.dimensions.globalOffset) return undefined;
  const [width = Infinity, ...others] = extentOf(plan, false);
  const sides = [width, ...(others.length ? others : [1])];
  const extent = plan.launch.covering?.sizes ?? (highestDimension(kernel) === 0 ? [product(sides)] : sides);
  const axis = extent.findIndex((size, i) => (offset[i] ?? 0) > 0 && asked[i]! >= size);
  if (axis < 0) return undefined;
  const shift = offset[axis]!;
  return warning('stray-offset', {
    message:
      `The offset ${offset.join(', ')} makes get_global_id(${axis}) run from ${shift} to ${shift + asked[axis]! - 1}, ` +
      `so it skips the first ${shift} of ${extent[axis]} and runs past the edge.`,
    launch: 'offset',
    remedy: setLaunch('Remove the offset', 'offset', '0'),
  });
}

function checkOverhang({ plan, kernel }: PlannedLaunch): Finding | undefined {
  const { global } = plan.launch;
  const isFlat = highestDimension(kernel) === 0;
  const extent = plan.launch.covering?.sizes ?? extentOf(plan, isFlat);
  const lanes = isFlat
    ? 1
    : Math.max(1, ...memoriesOf(plan).map(({ memory }) => (memory.element ? memory.format.stride : 1)));
  const isLoose = (i: number) => kernel.dimensions.globalId?.includes(i) && !kernel.guardedDimensions.includes(i);
  // One work-item for each sample of a packed colour row is no overhang.
  const axis = extent.findIndex(
    (size, i) => isLoose(i) && (global[i] ?? 1) > size && (i > 0 || global[0] !== size * lanes),
  );
  // A table with a row for each work-item has room for the extra ones.
  const holdsAll = ({ dimensions, width }: Memory) => dimensions === 1 && width >= product(global);
  if (axis < 0 || (!isFlat && outputsOf(plan).some(holdsAll))) return undefined;
  return warning('launch-past-picture', {
    message: `get_global_id(${axis}) runs to ${global[axis]! - 1} on a size of ${extent[axis]}, and the kernel never compares it with anything.`,
    fix: `Start the kernel with a guard such as \`if (${isFlat ? 'i >= n' : `x >= w || y >= h${extent[2] ? ' || z >= d' : ''}`}) return;\`, or launch exactly ${showSizes(extent)}.`,
    launch: 'global',
    line: kernel.builtins.get_global_id?.line,
  });
}

function noteRounding({ plan: { launch }, directives }: PlannedLaunch): Finding | undefined {
  const { asked, global, written } = launch;
  if (written.global.origin !== 'inferred' || directives.round || product(asked) === product(global)) return undefined;
  return note('launch-rounded', {
    message: `The global size is rounded up from ${showSizes(asked)} to ${showSizes(global)}${written.round === 'opencv' ? ', as OpenCV does' : ''}.`,
    launch: 'global',
  });
}

/** One plane may be all there is, and nothing says how many there would be otherwise. */
function noteMissingDepth({ plan: { launch }, kernel, source }: PlannedLaunch): Finding | undefined {
  const reach = source.syntax.reaches.get(kernel.name);
  const call = reach && launch.global.length === 2 && idCallFor(reach, 2);
  if (!call) return undefined;
  return note('launch-dimensions', {
    message: `The launch has two dimensions (${showSizes(launch.global)}), so ${call.name}(2) is always 0.`,
    fix: 'Give the global size a third dimension, as in width, height, depth for a volume or width, height, 3 for three channels. Write 1 if one is meant.',
    launch: 'global',
    ...reach.place(call),
  });
}

function noteFreeLocalSize({ plan, kernel }: PlannedLaunch): Finding | undefined {
  if (plan.launch.local || !kernel.dimensions.localId || !kernel.builtins.barrier) return undefined;
  const value = usualLocalSize(kernel);
  return note('local-size-needed', {
    message: 'The kernel shares local memory within a work-group, but the size of the group is left to the driver.',
    fix: 'State the local size that its tiles are made for.',
    launch: 'local',
    remedy: setLaunch(`Set the local size to ${value}`, 'local', value),
  });
}

export function checkLaunch(planned: PlannedLaunch): Finding[] {
  const refusal =
    checkRequiredSize(planned) ?? checkGroupLimits(planned) ?? checkDivision(planned) ?? checkCount(planned);
  if (refusal) return [refusal];
  const misfit = checkDimensions(planned) ?? checkOffset(planned) ?? checkOverhang(planned);
  const notes = [noteMissingDepth(planned), noteRounding(planned), noteFreeLocalSize(planned)];
  return [misfit, ...notes].filter((finding) => finding !== undefined);
}
