/** The global size that covers the input, and the counts that go with it. */
import { globalId, parameterValue } from '../../source/indexing/indexed-access.js';
import {
  coefficient,
  constant,
  equal,
  numberOf,
  scaled,
  substitute,
  symbol,
  symbolsOf,
  times,
} from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { highestDimension } from '../infer.js';
import { axesOf } from './axes.js';
import { crossesSlices, slicesPerId } from './depth.js';
import { AREA, CHANNELS, HEIGHT, leading, printSize, sidesIn, WIDTH } from './sizes.js';
import type { Survey } from './survey.js';

/** How many slices there are of a picture that dimension 2 steps through by `per`, while it covers the input. */
export function printDepth(survey: Survey, per = 1): string | undefined {
  const slice = times(AREA, survey.inputPixel);
  const read = survey.input && slicesPerId(survey.accessesOf(survey.input, survey.deep), slice, survey.deep);
  return printSize(scaled(symbol(survey.question.depth!), per / (read ?? 1)));
}

/** The `n` of `if (4 * i >= n) return` is what lets every work-item through. */
export function bindCounts(survey: Survey): void {
  for (const name of survey.counts) {
    const value = parameterValue(name);
    const limit = survey.writes[0]?.limits.find((each) => numberOf(coefficient(each, value)) === -1);
    const reaches = [...survey.extents].map(([id, extent]) => leading(times(coefficient(limit ?? [], id), extent)));
    const [most] = reaches.filter(
      (each) => each.length === 1 && each[0]!.factor > 0 && (survey.isFlat || sidesIn(each[0]!) === 2),
    );
    const isShared = survey.writes.every(({ limits }) => limits.some((each) => equal(each, limit ?? [])));
    const text = most && isShared ? print(survey, most) : undefined;
    if (text) survey.geometry.bindings.set(name, text);
  }
}

function print(survey: Survey, size: Polynomial): string | undefined {
  const names = new Map([['channels', symbol(`channels(${survey.input?.name})`)]]);
  return printSize(survey.input ? substitute(size, names) : size, survey.rounding);
}

/** The channels that an id goes through, be they planes or side by side. */
function channelsAlong(survey: Survey, id: string): Polynomial | undefined {
  const [count] = [...survey.pixels].flatMap(([memory, { planes, samples }]) => {
    const axes = survey.indexing.accesses.filter(({ parameter }) => parameter === memory).flatMap(axesOf);
    const step = axes.find(({ name }) => name === id)?.step;
    return (step && (sidesIn(leading(step)[0]!) === 2 ? planes : numberOf(step) === 1 && samples)) || [];
  });
  if (!count || count === 1) return undefined;
  return count === 'own' ? CHANNELS : constant(count);
}

export function launchSizes(survey: Survey): Polynomial[] | undefined {
  const extents = [0, 1, 2].map((dimension) => survey.extents.get(globalId(dimension)));
  if (survey.isFlat) return extents[0] && [extents[0]];
  if (survey.divisor) {
    const rows = extents[1] ?? channelsAlong(survey, globalId(1));
    return rows && [times(survey.divisor, rows)];
  }
  const channels = [0, 1, 2].map((dimension) =>
    survey.question.depth ? undefined : channelsAlong(survey, globalId(dimension)),
  );
  const deep = extents[2] && !channels[2] && !survey.question.depth ? channels.findIndex(Boolean) : 2;
  const [across, down] = extents.toSpliced(deep, 1);
  // An id that nothing is known of runs along the side that the other one leaves.
  const other = (extent?: Polynomial) => (extent && symbolsOf(extent).includes('height') ? WIDTH : extent && HEIGHT);
  const sides = [across ?? other(down), down ?? other(across)];
  if (!sides[0] || !sides[1]) return undefined;
  return [sides[0], sides[1]].toSpliced(deep, 0, ...(channels[deep] ? [channels[deep]] : []));
}

export function printGlobal(survey: Survey): string | undefined {
  const { kernel, depth } = survey.question;
  const texts = launchSizes(survey)?.map((size) => print(survey, size));
  const text = texts?.every(Boolean) ? texts.join(', ') : undefined;
  if (!depth || highestDimension(kernel) < 2)
    return text === 'width, height' || text === 'width * height' ? undefined : text;
  const [sized] = [...survey.outputs].find(([, { size }]) => size.length === 3) ?? [];
  const isReduced = sized && !survey.accessesOf(sized, survey.deep).some(crossesSlices);
  const whole = `${text ?? 'width, height'}, ${sized && !isReduced ? `depth(${sized.name})` : (printDepth(survey) ?? depth)}`;
  return whole === `width, height, ${depth}` ? undefined : whole;
}
