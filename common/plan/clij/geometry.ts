/** The sizes of a CLIJ kernel's outputs and of its launch, from the axis of each picture that each id runs along. */
import type { KernelFacts, Parameter } from '../../source/facts.js';
import {
  globalId,
  imageSide,
  isCoordinate,
  parameterValue,
  type IndexedAccess,
} from '../../source/indexing/indexed-access.js';
import { symbolsOf, type Term } from '../../source/indexing/polynomial.js';
import type { Question } from '../geometry/reading.js';
import type { Geometry } from '../geometry/survey.js';
import { highestDimension, peekBinding } from '../infer.js';
import { SIDES, sizeParameter } from './macros.js';

interface SizeOf {
  picture: string;
  side: string;
}

/** The parameters that the macros have added, each with the picture that it stands before. */
export function addedSizes({ parameters }: KernelFacts): Map<string, SizeOf> {
  const isAdded = ({ name }: Parameter, side: string) => name.startsWith('image_size_') && name.endsWith(`_${side}`);
  return new Map(
    parameters.flatMap(({ name: picture }, at) => {
      const before = parameters.slice(Math.max(0, at - SIDES.length), at);
      const fits = before.length === SIDES.length && before.every((each, i) => isAdded(each, SIDES[i]!));
      return fits ? before.map(({ name }, i) => [name, { picture, side: SIDES[i]! }] as const) : [];
    }),
  );
}

/** An access's terms, by the axis that each moves along. */
function termsByAxis({ parameter, offset }: IndexedAccess): Term[][] {
  const has = ({ powers }: Term, side: 'width' | 'height') =>
    !!(powers[parameterValue(sizeParameter(parameter, side))] ?? powers[imageSide(parameter, side)]);
  const axisOf = (term: Term) => (has(term, 'width') ? (has(term, 'height') ? 2 : 1) : 0);
  return SIDES.map((_, axis) => offset.filter((term) => axisOf(term) === axis));
}

export const reachesOtherSlices = (accesses: IndexedAccess[]): boolean =>
  accesses.some((access) => termsByAxis(access)[2]!.length > 0);

/** The one axis along which these accesses follow a coordinate, with the pixels of one step where they are a number. */
function follower(accesses: IndexedAccess[], coordinate: string): { axis: number; stride: number } | undefined {
  const found = accesses.flatMap((access) =>
    termsByAxis(access).flatMap((terms, axis) =>
      terms
        .filter(({ powers }) => powers[coordinate])
        .map((term) => ({
          axis,
          stride: symbolsOf([term]).length === axis + 1 ? Math.abs(term.factor) / access.bytes : 1,
        })),
    ),
  );
  const [first] = found;
  return found.every(({ axis }) => axis === first!.axis) ? first : undefined;
}

export function clijGeometry({ kernel, bindings, input, depth }: Question, accesses: IndexedAccess[]): Geometry {
  const sides = ['width', 'height', depth ?? '1'];
  const of = (name: string | undefined, isRead: boolean) =>
    accesses.filter(({ parameter, mode }) => parameter === name && (mode === 'read') === isRead);
  const isBinned = (follower(of(input, true), globalId(0))?.stride ?? 1) > 1;
  const inputSide = (coordinate: string): string | undefined => {
    const { axis, stride = 1 } = follower(of(input, true), coordinate) ?? {};
    const side = axis === undefined ? undefined : sides[axis];
    return side && isBinned && stride > 1 && Number.isInteger(stride) ? `max(1, ${side} / ${stride})` : side;
  };
  const outputs = [...bindings].flatMap(([name, { text }]) => (peekBinding(text)?.kind === 'output' ? [name] : []));
  const sized = new Map<string, string>();
  for (const name of outputs) {
    const writes = of(name, false).map(termsByAxis);
    const size = sides.map((side, axis) => {
      const terms = writes.flatMap((each) => each[axis]!);
      if (writes.length && !terms.length) return '1';
      return symbolsOf(terms).filter(isCoordinate).map(inputSide).find(Boolean) ?? side;
    });
    if (size.join() !== sides.join()) sized.set(name, size.slice(0, size[2] === '1' ? 2 : 3).join(', '));
  }
  // CLIJ launches over the destination.
  const extents = SIDES.slice(0, highestDimension(kernel) + 1).map((_, dimension) => {
    const id = globalId(dimension);
    const [over] = outputs.flatMap((name) => {
      const axis = follower(of(name, false), id)?.axis;
      return axis === undefined ? [] : `${SIDES[axis]}(${name})`;
    });
    return over ?? inputSide(id) ?? sides[dimension]!;
  });
  // An image gives its values as they are, as a buffer does.
  const images = kernel.parameters.filter(({ type }) => type.kind === 'image');
  const formats = new Map(
    images.map(({ name }) => [name, { channels: 'grey', sample: 'f32', isDefault: true } as const]),
  );
  return {
    bindings: new Map([...sized].map(([name, size]) => [name, `output(${size})`])),
    sizes: sized,
    formats,
    global: extents.join(', ') || undefined,
    findings: [],
  };
}
