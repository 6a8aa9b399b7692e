/** Restates a kernel's accesses in the sizes that its bindings give, and in samples. */
import { parseExpressions } from '../../bindings/expression.js';
import { unlessRefused } from '../../findings/failure.js';
import type { LaunchReport } from '../../run/report.js';
import type { KernelFacts, Parameter } from '../../source/facts.js';
import {
  globalId,
  globalSize,
  imageSide,
  isGlobalId,
  isUniform,
  localSize,
  parameterValue,
} from '../../source/indexing/indexed-access.js';
import type { IndexedAccess, Indexing } from '../../source/indexing/indexed-access.js';
import {
  coefficient,
  constant,
  equal,
  minus,
  numberOf,
  ONE,
  over,
  ratio,
  scaled,
  soleSymbol,
  substitute,
  sum,
  symbol,
  symbolsOf,
  times,
} from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { sizeOf } from '../../source/indexing/values.js';
import { SCALAR_BYTES } from '../../source/syntax/types.js';
import { highestDimension, type ChosenBindings } from '../infer.js';
import { sizeNamedBy } from '../names.js';
import { elementTypeOf, isIntegerScalar } from '../signature.js';
import { axesOf, boundOf } from './axes.js';
import { AREA, CHANNELS, greatestDivisor, hasSide, HEIGHT, polynomialOf, WIDTH } from './sizes.js';

export interface Question {
  kernel: KernelFacts;
  bindings: ChosenBindings;
  /** The parameter that takes the picture. */
  input?: string;
  picture?: { width: number; height: number; channels: number; type: string };
  launch: LaunchReport;
  /** For a pass that takes a volume: how to say its depth. */
  depth?: string;
}

type Names = Map<string, Polynomial>;

/** A number that is written into the kernel as a row's length has at least this size. */
const SHORTEST_ROW = 16;

/** The bytes of a sample, and the samples of an element. A struct, a row or a padded vector is one sample. */
export function unitsOf(parameter: Parameter): { bytes: number; lanes: number; isPlain: boolean } {
  const type = elementTypeOf(parameter);
  const lanes = type.kind === 'vector' ? type.length : 1;
  if ('scalar' in type && lanes !== 3) return { bytes: SCALAR_BYTES[type.scalar], lanes, isPlain: true };
  return { bytes: type.kind === 'image' ? 1 : sizeOf(type), lanes: 1, isPlain: false };
}

export function restate({ accesses, splits }: Indexing, names: Names, limitNames = names): Indexing {
  return {
    accesses: accesses.map((access) => ({
      ...access,
      offset: substitute(access.offset, names),
      last: access.last && substitute(access.last, names),
      limits: access.limits.map((limit) => substitute(limit, limitNames)),
    })),
    splits: splits.map((each) => ({
      ...each,
      dividend: substitute(each.dividend, names),
      divisor: substitute(each.divisor, names),
    })),
  };
}

/** Each of a list of sizes, or of a vector's components. */
export function sizesIn(text: string, input?: string): (Polynomial | undefined)[] {
  const named = (name: string): Polynomial => {
    if (name.startsWith('channels')) return CHANNELS;
    const side = ['width', 'height'].find((each) => name === each || name === `${each}(${input})`);
    return symbol(side ?? (name.includes('(') ? name : parameterValue(name)));
  };
  const parsed = text ? unlessRefused(() => parseExpressions(text.replace(/(?<=^[1-9][\dx× ]*)[x×]/g, ','))) : [];
  if (!parsed) return [undefined];
  return (parsed[0]?.kind === 'list' ? parsed[0].items : parsed).map((each) => polynomialOf(each, named));
}

/** Whether a parameter multiplies every step through a pixel's neighbours, and some access goes within one. */
function countsChannels(name: string, accesses: IndexedAccess[]): boolean {
  const value = parameterValue(name);
  const stepping = accesses.filter(({ offset }) => symbolsOf(offset).includes(value));
  const isLane = (access: IndexedAccess) =>
    access.offset.some(({ key }) => !key) || axesOf(access).some(({ bound }) => soleSymbol(bound) === value);
  const isWhole = (access: IndexedAccess) =>
    axesOf(access).every(
      ({ name: axis, step }) => symbolsOf(step).includes(value) || (numberOf(step) && !/^@id[01]/.test(axis)),
    );
  const hasRows = stepping.some(({ offset }) =>
    offset.some((term) => !isUniform([term]) && Object.keys(term.powers).length > 2),
  );
  return (
    hasRows &&
    stepping.some(isLane) &&
    stepping.every(isWhole) &&
    stepping.every(({ offset }) => offset.every((term) => !isUniform([term]) || !term.key || term.powers[value]))
  );
}

/** The open integer that the kernel uses as the number of channels. */
export function channelCounter({ kernel, input }: Question, { accesses }: Indexing): string | undefined {
  const own = accesses.filter(({ parameter }) => parameter === input);
  return kernel.parameters.find(({ name, type }) => isIntegerScalar(type) && countsChannels(name, own))?.name;
}

/** Whether a parameter is the step of one id, beside another's that is a number. */
function stepsRows(name: string, { accesses }: Indexing): boolean {
  return accesses.some((access) => {
    const steps = axesOf(access).flatMap((axis) => (isGlobalId(axis.name) ? [axis.step] : []));
    return steps.some((step) => soleSymbol(step) === parameterValue(name)) && steps.some((step) => numberOf(step));
  });
}

/** What the parameters stand for. Those that say nothing of a picture's size stay as they are. */
export function namesOf(question: Question, indexing: Indexing): Names {
  const { kernel, bindings, input, picture } = question;
  const names: Names = new Map();
  const counter = channelCounter(question, indexing);
  for (const { name, type } of kernel.parameters) {
    const { text, origin } = bindings.get(name)!;
    if (type.kind === 'image')
      for (const side of ['width', 'height'] as const)
        names.set(imageSide(name, side), sizesIn(`${side}(${name})`, input)[0]!);
    if ((type.kind !== 'scalar' && type.kind !== 'vector') || origin === 'guessed') continue;
    const kind = sizeNamedBy(name)?.kind;
    sizesIn(text, input).forEach((size, i) => {
      const number = numberOf(size);
      const isSide = kind === 'width' || kind === 'height';
      const isExact = origin === 'inferred' || !text.includes('/');
      let value = size && isExact && symbolsOf(size).some((each) => !each.startsWith('$')) ? size : undefined;
      if (number !== undefined && (origin === 'inferred' || kind === 'channels' || name === counter)) value = size;
      if (isSide && number !== undefined && number === picture?.[kind]) value = symbol(kind);
      if (picture && number && [1, 3, 4].includes(number / picture.width) && stepsRows(name, indexing))
        value ??= scaled(WIDTH, number / picture.width);
      value ??= isSide && text ? symbol(`&${name}`) : undefined;
      if (value) names.set(parameterValue(type.kind === 'vector' ? `${name}.${i}` : name), value);
    });
  }
  return names;
}

export function inSamples({ kernel }: Question, indexing: Indexing): Indexing {
  const units = new Map(kernel.parameters.map((each) => [each.name, unitsOf(each).bytes]));
  const accesses = indexing.accesses.map((access) => {
    const unit = 1 / units.get(access.parameter)!;
    return {
      ...access,
      offset: scaled(access.offset, unit),
      last: access.last && scaled(access.last, unit),
      bytes: access.bytes * unit,
    };
  });
  return { ...indexing, accesses };
}

/** The steps of the two ids, where both are numbers and the longer one is a row's. */
export function fixedRow(access: IndexedAccess): { column: number; row: number } | undefined {
  const steps = axesOf(access)
    .filter(({ name }) => isGlobalId(name))
    .map(({ step }) => numberOf(step) ?? 0);
  const [column = 0, row = 0] = steps.toSorted((a, b) => a - b);
  return column && row >= SHORTEST_ROW * column ? { column, row } : undefined;
}

/** Puts the picture's sides where the kernel has their values written into it. */
export function withFixedSides({ picture }: Question, indexing: Indexing): Indexing {
  if (!picture) return indexing;
  const { width, height } = picture;
  const accesses = indexing.accesses.map((access) => {
    const fixed = fixedRow(access);
    if (!fixed || fixed.row !== fixed.column * width) return access;
    const terms = access.offset.map((term) => {
      if (term.factor > fixed.row && term.factor % (width * height) === 0)
        return scaled(times([term], AREA), 1 / (width * height));
      return term.factor % width ? [term] : scaled(times([term], WIDTH), 1 / width);
    });
    return { ...access, offset: sum(...terms) };
  });
  return { ...indexing, accesses };
}

/** The indexing for a launch of these sizes. Where the kernel steps by one of them, the launch must then keep to it. */
export function launchedOver(indexing: Indexing, sizes: Names): Indexing {
  const used = indexing.accesses.flatMap(({ offset }) => symbolsOf(offset));
  const limits = [0, 1]
    .filter((dimension) => used.includes(globalSize(dimension)) && sizes.has(globalSize(dimension)))
    .map((dimension) => minus(symbol(globalId(dimension)), symbol(globalSize(dimension))));
  const accesses = indexing.accesses.map((access) => ({ ...access, limits: [...access.limits, ...limits] }));
  return restate({ ...indexing, accesses }, sizes);
}

/** A kernel of one dimension that divides its id into a column and a row is read as one of two. */
export function unfolded(
  { kernel }: Question,
  indexing: Indexing,
  launch: Names,
): { indexing: Indexing; divisor?: Polynomial } {
  const [x, y] = [symbol(globalId(0)), symbol(globalId(1))];
  const split = indexing.splits.find(({ dividend, divisor }) => equal(dividend, x) && hasSide(divisor));
  if (highestDimension(kernel) !== 0 || !split) return { indexing };
  const { divisor, quotient, remainder } = split;
  const others = { ...indexing, splits: indexing.splits.filter((each) => each !== split) };
  const { accesses, splits } = restate(
    others,
    new Map([
      [globalId(0), sum(times(y, divisor), x)],
      [quotient, y],
      [remainder, x],
    ]),
  );
  const planes = ratio(launch.get(globalSize(0))!, divisor) ?? 1;
  const limits = [minus(x, divisor), ...(planes > 1 ? [minus(y, constant(planes))] : [])];
  const bounded = accesses.map((access) => ({ ...access, limits: [...access.limits, ...limits] }));
  return { indexing: { accesses: bounded, splits }, divisor };
}

/** A stated global size, with a number that the picture's size explains put as that. */
export function statedGlobal({ launch, input, picture }: Question): (Polynomial | undefined)[] {
  const sizes = launch.global.origin === 'inferred' ? [] : sizesIn(launch.global.text, input);
  const { width = 0, height = 0 } = picture ?? {};
  return sizes.map((size, dimension) => {
    const number = numberOf(size);
    if (number === undefined || number < SHORTEST_ROW) return size;
    const sides: [Polynomial, number][] = [
      [WIDTH, width],
      [HEIGHT, height],
    ];
    const wholes =
      sizes.length === 1 ? [[AREA, width * height] as const, ...sides] : dimension ? sides.toReversed() : sides;
    const fits = [1, 3, 4, 1 / 4].flatMap((times) =>
      wholes.flatMap(([whole, value]) => (Math.ceil(value * times) === number ? [scaled(whole, times)] : [])),
    );
    return fits[0] ?? size;
  });
}

/** A kernel of one dimension that asks for its id modulo 3 or 4, and indexes by neither part, runs over samples. */
export function cycledGlobal({ kernel, picture }: Question, { accesses, splits }: Indexing): Polynomial[] {
  const used = accesses.flatMap(({ offset }) => symbolsOf(offset));
  const cycle = splits.find(
    ({ dividend, divisor, quotient, remainder }) =>
      equal(dividend, symbol(globalId(0))) &&
      [3, 4].includes(numberOf(divisor) ?? 0) &&
      !used.includes(quotient) &&
      !used.includes(remainder),
  );
  return cycle && highestDimension(kernel) === 0 && (picture?.channels ?? 1) > 2 ? [times(AREA, cycle.divisor)] : [];
}

/** What the launch's sizes come to where the kernel steps by them, as it does when it is told no width. */
export function launchNames(question: Question, { accesses, splits }: Indexing): Names {
  const names: Names = new Map();
  sizesIn(question.launch.local.text).forEach(
    (size, dimension) => numberOf(size) && names.set(localSize(dimension), size!),
  );
  if (highestDimension(question.kernel) === 0) {
    const size = symbol(globalSize(0));
    const walksDown = accesses.flatMap(axesOf).some(({ step, bound }) => ratio(step, size) && hasSide(bound ?? []));
    // A third of the launch is one of three planes.
    const parts = [...accesses.map(({ offset }) => offset), ...splits.map(({ divisor }) => divisor)];
    const share = greatestDivisor(1, ...parts.map((each) => numberOf(coefficient(each, globalSize(0))) ?? 0));
    return names.set(globalSize(0), walksDown ? WIDTH : scaled(AREA, Math.round(1 / share) === 3 ? 3 : 1));
  }
  if (accesses.flatMap(axesOf).some(({ name, step }) => name === globalId(2) && numberOf(step)))
    names.set(globalSize(2), CHANNELS);
  const pairs = restate({ accesses, splits }, names).accesses.flatMap((access) => {
    const ids = axesOf(access).filter(({ name }) => /^@id[01]/.test(name));
    const column = ids.find(({ step }) => numberOf(step)) ?? ids.find(({ step }) => !hasSide(step));
    const row = ids.find((axis) => axis !== column && !numberOf(axis.step));
    return column && row ? { access, column, row } : [];
  });
  const [pair] = pairs;
  const across = Number(pair?.column.name === globalId(1));
  // Rows that are twice as long as the launch is wide, and taken every other one, are those of a picture twice its size.
  const longer = pair && over(pair.row.step, times(pair.column.step, symbol(globalSize(across))));
  const skips = longer?.length === 1 && !hasSide(longer) && Number.isInteger(ratio(pair!.column.step, longer));
  const skip = skips && (numberOf(longer) ?? 2) > 1 && !boundOf(pair!.access, pair!.row.name) ? longer : ONE;
  return names.set(globalSize(across), over(WIDTH, skip)!).set(globalSize(1 - across), over(HEIGHT, skip)!);
}
