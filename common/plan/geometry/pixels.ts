/** What a pixel of a buffer is, from the steps that the kernel takes through it. */
import { isGlobalId, isUniform, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import { equal, numberOf, ONE, ratio, symbolsOf, times, type Polynomial } from '../../source/indexing/polynomial.js';
import { axesOf, type Axis } from './axes.js';
import { AREA, CHANNELS, greatestDivisor, hasSide, leading, sidesIn, WIDTH } from './sizes.js';

export interface Pixel {
  /** The samples that lie side by side, or as many as the picture has channels. */
  samples: number | 'own';
  /** Likewise, of the planes that follow each other. */
  planes?: number | 'own';
  /** What the kernel does that no layout of a picture fits. */
  doubt?: string;
}

export interface Hints {
  /** The samples of the type that the kernel points at, if that is a whole pixel. Else 1. */
  usual: number;
  /** The picture's. */
  channels?: number;
  /** An output's rows are shorter than the picture's, so a long step may skip pixels. */
  shrinks: boolean;
}

const isPlaneStep = ({ step }: Axis): boolean => step.some((term) => sidesIn(term) === 2);
const constantOf = (offset: Polynomial): number => offset.find(({ key }) => !key)?.factor ?? 0;
const numerator = (factor: number): number => Math.round(Math.abs(factor) / greatestDivisor(1, factor));

/** The place within a pixel of this many samples. */
export const laneOf = ({ offset }: IndexedAccess, samples: number): number =>
  ((constantOf(offset) % samples) + samples) % samples;

/** The number of the plane where an access starts. Going backwards from a plane's end, it is the one before. */
export function planeOf(access: IndexedAccess): number {
  const axes = axesOf(access).filter((axis) => !isPlaneStep(axis));
  const main = axes.find(({ step }) => hasSide(step)) ?? axes.find(({ name }) => isGlobalId(name));
  const start = access.offset.find((term) => isUniform([term]) && sidesIn(term) === 2)?.factor ?? 0;
  const isLastRow =
    main &&
    !hasSide(main.step) &&
    access.offset.some((term) => isUniform([term]) && sidesIn(term) === 1 && term.factor === -start);
  if (!main || isLastRow) return 0;
  return Math.max(0, main.isBackward ? start - leading(main.step)[0]!.factor : start);
}

function planesOf(accesses: IndexedAccess[], samples: Pixel['samples'], { channels }: Hints): Omit<Pixel, 'samples'> {
  // Beside accesses that run forwards, one that runs back from 2 × height is a mirrored edge.
  const forward = accesses.filter((access) =>
    axesOf(access).every(({ name, isBackward }) => !isBackward || !isGlobalId(name)),
  );
  const counts = (forward.length ? forward : accesses).map((access) => {
    const axis = axesOf(access).find(isPlaneStep);
    const first = planeOf(access);
    if (!axis) return first < (samples === 'own' ? 1 : samples) ? 1 : first + 1;
    if (axis.bound && !equal(axis.bound, CHANNELS)) return first + (numberOf(axis.bound) ?? 1);
    return (axis.bound ?? channels !== 1) ? 'own' : 1;
  });
  const planes = counts.includes('own') ? 'own' : Math.max(1, ...counts.map(Number));
  if (planes === 1) return {};
  const shapeOf = (access: IndexedAccess) => axesOf(access).filter(({ name }) => isGlobalId(name)).length;
  const first = accesses.filter((access) => planeOf(access) < 1).map(shapeOf);
  const isSubsampled = first.length > 0 && accesses.some((access) => shapeOf(access) < Math.min(...first));
  if (isSubsampled || (planes !== 'own' && !Number.isInteger(planes)))
    return { doubt: 'has further planes of another size there, as YUV has' };
  if (samples !== 1 || (planes !== 'own' && planes > 4))
    return planes === channels ? { planes: 'own' } : { doubt: 'takes it for a stack of several pictures' };
  return { planes };
}

/** The samples that the kernel goes through for each pixel, by where it stops an id. */
function samplesByBound(axes: Axis[], isFlat: boolean): number | undefined {
  const counts = axes.map(({ step, bound }) => bound && ratio(leading(times(step, bound)), isFlat ? AREA : WIDTH));
  return counts.find((count) => count !== undefined && Number.isInteger(count));
}

/** Of a pixel's samples, how many the kernel shows that it knows of. */
function lanesSeen(accesses: IndexedAccess[], samples: number): number {
  const lanes = accesses.map((access) => {
    const inner = axesOf(access).find(({ name, step }) => !/^@(id[01]|local)/.test(name) && equal(step, ONE));
    return laneOf(access, samples) + access.bytes + (inner ? (numberOf(inner.bound) ?? 3) - 1 : 0);
  });
  return Math.max(...lanes);
}

function samplesOf(accesses: IndexedAccess[], hints: Hints): Omit<Pixel, 'planes'> {
  const { usual, channels, shrinks } = hints;
  const axes = accesses.flatMap(axesOf).filter((axis) => !isPlaneStep(axis));
  if (axes.some(({ step }) => symbolsOf(step).includes('channels'))) return { samples: 'own' };
  const numeric = axes.filter(({ step }) => numberOf(step));
  const ids = numeric.filter(({ name }) => /^@id[01]/.test(name));
  const columnSteps = (ids.length ? ids : numeric).map(({ step }) => numerator(numberOf(step)!));
  const column = ids.length ? greatestDivisor(...columnSteps) : Math.max(0, ...columnSteps);
  const rowTerms = accesses.flatMap(({ offset }) => offset).filter((term) => sidesIn(term) === 1);
  const row = greatestDivisor(...rowTerms.map(({ factor }) => numerator(factor)));
  const isFlat = !axes.some(({ step }) => symbolsOf(step).length > 0);
  const bounded = samplesByBound(ids, isFlat);
  const stride = greatestDivisor(row, column);

  if (bounded && (!row || row === bounded) && (column === bounded || column === 1)) {
    if (bounded !== 2 && bounded <= 4) return { samples: bounded };
    if (bounded === channels) return { samples: 'own' };
    return { samples: usual, doubt: `has ${bounded} values there for each pixel` };
  }
  if (bounded === 1) return { samples: 1 };
  // One work-item for each sample.
  if (column === 1 && !bounded && (row === 3 || row === 4)) return { samples: row };
  if (stride % usual === 0 && usual > 1) return { samples: usual };
  if (stride < 3) return { samples: stride ? 1 : usual };
  const lanes = lanesSeen(accesses, stride);
  if (row && (lanes > 1 || (stride <= 4 && !shrinks))) {
    const samples = (lanes > 3 ? [4, 3] : [3, 4]).find((count) => stride % count === 0 && lanes <= stride);
    if (samples && (stride <= 4 || shrinks)) return { samples };
    return stride === channels
      ? { samples: 'own' }
      : { samples: 1, doubt: `has ${stride} values there for each pixel` };
  }
  if (row || stride > 4) return { samples: 1 };
  // On a grey picture, four samples that are treated alike are four pixels.
  const isAlike = accesses.every(
    (access) => lanesSeen([access], 4) - laneOf(access, 4) === 4 && !access.namesComponents,
  );
  return { samples: stride === 4 && channels === 1 && isAlike ? 1 : stride };
}

/** The accesses count in samples. */
export function pixelOf(accesses: IndexedAccess[], hints: Hints): Pixel {
  const within = samplesOf(accesses, hints);
  return { ...planesOf(accesses, within.samples, hints), ...within };
}

/** Where the kernel finds red and blue, by what it calls them or weights them with. `unit` is a sample's bytes. */
export function coloursOf(accesses: IndexedAccess[], { samples, planes }: Pixel, unit: number) {
  const lanesOf = (colour: 'red' | 'blue') =>
    accesses.flatMap((access) => {
      const byte = access[colour];
      if (byte === undefined) return [];
      return planes ? planeOf(access) : laneOf(access, samples === 'own' ? 3 : samples) + byte / unit;
    });
  const [red, blue] = [lanesOf('red'), lanesOf('blue')].map((lanes) =>
    new Set(lanes).size === 1 ? lanes[0] : undefined,
  );
  return { red, blue };
}
