/** Whether a pass takes a volume whole or is written for a plane, and which of its integers count slices. */
import type { Directives } from '../bindings/directives.js';
import { parseExpressions, partsOf, type Expression } from '../bindings/expression.js';
import { COMPARISONS } from '../bindings/arithmetic.js';
import { unlessRefused } from '../findings/failure.js';
import type { LaunchRequest } from '../run/request.js';
import { idCallFor } from '../source/analysis/indexing.js';
import type { Reach } from '../source/analysis/reach.js';
import type { KernelFacts, Parameter } from '../source/facts.js';
import { globalId, isCoordinate, parameterValue, type IndexedAccess } from '../source/indexing/indexed-access.js';
import { coefficient, numberOf, symbolsOf, type Term } from '../source/indexing/polynomial.js';
import { boundOf } from './geometry/axes.js';
import { accessesOf } from './geometry/geometry.js';
import { UP_TO } from './group-size.js';
import { hasSlices } from './image-types.js';
import { peekBinding, type ChosenBindings } from './infer.js';
import { sizeNamedBy } from './names.js';
import { isIntegerScalar } from './signature.js';

const uniformsIn = ({ powers }: Term): number =>
  Object.entries(powers).reduce((count, [name, power]) => count + (isCoordinate(name) ? 0 : power), 0);

/** A `depth` may as well be a number of bits, of channels or of bounces. */
function countsSlices({ name }: Parameter, reach: Reach): boolean {
  const value = parameterValue(name);
  const accesses = accessesOf(reach);
  const offsets = accesses.flatMap(({ offset }) => offset);
  const limits = accesses.flatMap((each) => each.limits).filter((limit) => symbolsOf(limit).includes(value));
  const isPixelStep = offsets.some((term) => term.powers[value] && term.powers[globalId(0)] && uniformsIn(term) === 1);
  if (isPixelStep) return false;
  const stepsOverPlanes = (coordinate: string) =>
    isCoordinate(coordinate) && offsets.some((term) => term.powers[coordinate] && uniformsIn(term) > 1);
  return (
    limits.some((limit) => symbolsOf(limit).includes(globalId(2))) ||
    [...offsets, ...limits.flat()].some((term) => term.powers[value] && uniformsIn(term) > 2) ||
    limits.some((limit) => symbolsOf(limit).some(stepsOverPlanes)) ||
    (!!idCallFor(reach, 2) && (name !== 'd' || reach.kernel.parameters.some((each) => each.name === 'h')))
  );
}

/** The parameters that are named as a depth and used as one. */
export function sliceCounters({ parameters }: KernelFacts, reach: Reach, given: ChosenBindings): Set<string> {
  const named = parameters.filter(
    ({ name, type }) => !given.has(name) && isIntegerScalar(type) && sizeNamedBy(name)?.kind === 'depth',
  );
  return new Set(named.filter((each) => countsSlices(each, reach)).map(({ name }) => name));
}

/** The names whose values go into an expression's own. Those of a condition only choose. */
function sizesNamedIn(expression: Expression): string[] {
  if (expression.kind === 'name') return [expression.name];
  if (expression.kind === 'call' && expression.name === 'depth') return ['depth()'];
  const operator = expression.kind === 'operation' ? expression.operator : '';
  if (COMPARISONS.has(operator) || ['!', '&&', '||'].includes(operator)) return [];
  return partsOf(expression)
    .slice(Number(operator === '?'))
    .flatMap(sizesNamedIn);
}

const parsed = (text: string): readonly Expression[] =>
  unlessRefused(() => parseExpressions(text.replace(UP_TO, '').replace(/(?<=^[1-9][\dx× ]*)[x×]/g, ','))) ?? [];

export interface Declared {
  kernel: KernelFacts;
  reach: Reach;
  directives: Directives;
  /** Of the parameters. */
  bindings: ChosenBindings;
  settings: ChosenBindings;
  launch: LaunchRequest;
  /** The word `depth` is the picture's. */
  knowsDepth: boolean;
  /** Those of the picture that the step is fed. */
  depth: number;
  channels?: number;
}

function usesDepth(texts: string[], { directives, bindings, settings, knowsDepth }: Declared): boolean {
  const namesOf = (text: string) => (text ? parsed(text).flatMap(sizesNamedIn) : []);
  const names = new Set(texts.flatMap(namesOf));
  for (const name of names) {
    const text = (bindings.get(name) ?? settings.get(name) ?? directives.param.get(name))?.text ?? '';
    for (const each of namesOf(text)) names.add(each);
  }
  return names.has('depth()') || (knowsDepth && names.has('depth'));
}

/** Dimension 2 may as well run over the channels. */
function runsOverSlices({ kernel, reach, bindings }: Declared): boolean {
  const id = globalId(2);
  const along = accessesOf(reach).filter(({ offset }) => symbolsOf(offset).includes(id));
  const bounds = along.flatMap((access) => symbolsOf(boundOf(access, id) ?? []));
  const isCounted = ({ name }: Parameter) =>
    bounds.includes(parameterValue(name)) && bindings.get(name)?.text.startsWith('channels');
  const isWithinPixel = ({ offset }: IndexedAccess) => numberOf(coefficient(offset, id)) !== undefined;
  const isFew = (access: IndexedAccess) => (numberOf(boundOf(access, id)) ?? Infinity) <= 4;
  const isChannel = along.length > 0 && (along.every(isWithinPixel) || along.every(isFew));
  return !!idCallFor(reach, 2) && !kernel.parameters.some(isCounted) && !isChannel;
}

/** So may dimension 0 or 1, where the picture has one channel and a step of it goes over a whole plane. */
function stepsOverSlices({ reach, bindings, channels }: Declared): boolean {
  const isSide = ({ powers }: Term, side: string) =>
    [...bindings].some(([name, { text }]) => text === side && powers[parameterValue(name)] === 1);
  const isOverPlane = (term: Term) => isSide(term, 'width') && isSide(term, 'height') && uniformsIn(term) === 2;
  const goesOver = (access: IndexedAccess, id: string) =>
    coefficient(access.offset, id).some(isOverPlane) && numberOf(boundOf(access, id)) === undefined;
  const reads = accessesOf(reach).filter(({ mode }) => mode === 'read');
  return channels === 1 && reads.some((read) => [0, 1].some((dimension) => goesOver(read, globalId(dimension))));
}

export function takesVolume(declared: Declared): boolean {
  const { kernel, directives, bindings, launch, depth } = declared;
  if (directives.axes) return directives.axes.text === 'xyz';
  const global = launch.global?.trim() || directives.global?.text;
  const texts = [...bindings.values(), ...directives.param.values()].map(({ text }) => text);
  const isDeepOutput = (text: string) => {
    const binding = peekBinding(text);
    return binding?.kind === 'output' && binding.size.length === 3;
  };
  if (kernel.parameters.some(({ type }) => type.kind === 'image' && hasSlices(type.name))) return true;
  if (usesDepth([global ?? '', ...texts], declared) || texts.some(isDeepOutput)) return true;
  if (depth === 1) return false;
  if (!global && stepsOverSlices(declared)) return true;
  const [, , third] = global ? parsed(global) : [];
  return (!global || (third?.kind === 'number' && third.value >= depth)) && runsOverSlices(declared);
}
