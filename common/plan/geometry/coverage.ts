/** The pixel of each picture, and how far the ids have to run to cover it. */
import { pictureIn } from '../../bindings/binding.js';
import type { Parameter } from '../../source/facts.js';
import { globalId, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import { equal, minus, ratio, scaled, substitute, symbol, symbolsOf, times } from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { peekBinding } from '../infer.js';
import { kindOf } from '../signature.js';
import { axesOf, sharedBound, type Axis } from './axes.js';
import { doubtWalk, unclearLayout } from './doubts.js';
import { extentsOver, shapeOf, type Extents, type Shape, type Sides } from './extents.js';
import { readFormat, statedPixel, structFormat, usualSamples } from './formats.js';
import { pixelOf, type Pixel } from './pixels.js';
import * as reading from './reading.js';
import { AREA, hasSide, HEIGHT, leading, WIDTH } from './sizes.js';
import { ownSides, samplesIn, type Survey } from './survey.js';

const isPlain = (size: Polynomial): boolean => [WIDTH, HEIGHT, AREA].some((each) => equal(each, size));

/** A stated global size stops the ids as a guard would. */
function withStatedGlobal(survey: Survey, accesses: IndexedAccess[]): IndexedAccess[] {
  const stated = survey.divisor ? [] : reading.statedGlobal(survey.question);
  const sizes = stated.length ? stated : reading.cycledGlobal(survey.question, survey.indexing);
  const limits = sizes.flatMap((size, i) => (size && hasSide(size) ? [minus(symbol(globalId(i)), size)] : []));
  return accesses.map((access) => ({ ...access, limits: [...access.limits, ...limits] }));
}

export function findPixel(survey: Survey, parameter: Parameter, stated: Pixel | undefined): Pixel {
  const isShort = ({ step }: Axis) =>
    hasSide(step) && ![WIDTH, HEIGHT].some((side) => Number.isInteger(ratio(leading(step), side)));
  const shrinks = [...survey.outputs.keys()].some((output) => survey.accessesOf(output).flatMap(axesOf).some(isShort));
  const hints = {
    usual: usualSamples(parameter),
    channels: survey.question.picture?.channels,
    shrinks: shrinks && !survey.outputs.has(parameter),
  };
  const pixel = stated ?? pixelOf(withStatedGlobal(survey, survey.accessesOf(parameter)), hints);
  survey.pixels.set(parameter.name, pixel);
  // A step in bytes is known once the pixel is.
  const width = parameter === survey.input ? WIDTH : ownSides(parameter.name)[0];
  const step = scaled(times(width, samplesIn(pixel)), reading.unitsOf(parameter).bytes);
  survey.indexing = reading.restate(survey.indexing, new Map([[`step(${parameter.name})`, step]]));
  return pixel;
}

export function readPicture(survey: Survey, parameter: Parameter): void {
  const { name } = parameter;
  const binding = pictureIn(peekBinding(survey.question.bindings.get(name)!.text));
  const stated = statedPixel(parameter, binding?.format ?? {}, binding?.packed);
  if (!survey.accessesOf(parameter).length) return;
  const pixel = findPixel(survey, parameter, stated);
  const ofStruct = binding?.format.channels ? undefined : structFormat(parameter);
  if (ofStruct) survey.geometry.formats.set(name, ofStruct);
  if (stated) return;
  const reads = survey.accessesOf(parameter);
  const { format, doubt } = readFormat(parameter, reads, pixel, survey.question.picture);
  if (format) survey.geometry.formats.set(name, format);
  if (parameter === survey.input && binding?.kind === 'input') survey.open = { doubt };
}

export function doubtInput(survey: Survey, pictures: Parameter[]): void {
  const { input, open, question } = survey;
  if (!input || !open) return;
  const reads = survey.accessesOf(input);
  const writes = pictures.flatMap((each) => survey.accessesOf(each));
  const walk = { reads, writes, pixel: survey.inputPixel, covering: covering(survey, input), launch: survey.extents };
  const doubt = open.doubt ?? doubtWalk(question, walk);
  if (doubt) survey.geometry.findings.push(unclearLayout(question, input.name, doubt, reads[0]!.line));
}

/** What it takes the ids to cover a picture, of its stated size or else of the input's. */
function covering(survey: Survey, parameter: Parameter): Extents {
  const own = ownSides(parameter.name);
  const isSized = (survey.outputs.get(parameter)?.size.length ?? 0) > 1;
  let accesses = survey.accessesOf(parameter);
  const strides = accesses.flatMap(({ offset }) => symbolsOf(offset)).filter((name) => /^(width|&)/.test(name));
  const names = new Map(parameter === survey.input ? [] : strides.map((name) => [name, isSized ? own[0] : WIDTH]));
  accesses = accesses.map((access) => ({ ...access, offset: substitute(access.offset, names) }));
  const grid = {
    accesses,
    sides: isSized ? own : ([WIDTH, HEIGHT] as Sides),
    pixel: samplesIn(survey.pixels.get(parameter.name)!),
  };
  return extentsOver(grid, survey.indexing.splits, survey.isFlat);
}

export function shapeOver(survey: Survey, output: Parameter, extents: Extents): Shape | undefined {
  const written = {
    accesses: survey.accessesOf(output),
    ownWidth: ownSides(output.name)[0],
    isImage: kindOf(output) === 'image',
    inputPixel: survey.inputPixel,
  };
  return shapeOf(written, extents, survey.indexing.splits);
}

/** Where the kernel stops an id by itself, that holds, unless it only leaves a part of the picture alone. */
function guarded(survey: Survey, extents: Extents): Extents {
  const open = [...survey.outputs].flatMap(([{ name }, { size }]) =>
    size.length ? [] : ownSides(name).flatMap(symbolsOf),
  );
  const result = new Map([...extents].filter(([, extent]) => !symbolsOf(extent).some((name) => open.includes(name))));
  for (const id of [0, 1].map(globalId)) {
    const guard = leading(sharedBound(survey.writes, id) ?? []);
    const extent = result.get(id);
    if (guard.length !== 1 || !hasSide(guard) || symbolsOf(guard).some((name) => open.includes(name))) continue;
    const isWithin = extent
      ? isPlain(extent) && (ratio(guard, extent) ?? 1) < 1
      : [WIDTH, HEIGHT, AREA].some((each) => (ratio(guard, each) ?? 1) < 1);
    if (!isWithin) result.set(id, guard);
  }
  return result;
}

export function findExtents(survey: Survey, pictures: Parameter[]): void {
  const byOutputs = pictures.toReversed().flatMap((each) => [...covering(survey, each)]);
  const byInput = survey.input && survey.pixels.has(survey.input.name) ? [...covering(survey, survey.input)] : [];
  const each = [byOutputs, byInput].flatMap((extents) => [...guarded(survey, new Map(extents))]);
  survey.extents = guarded(survey, new Map(each));
  // A kernel that zooms keeps its output's size, which the rows of that output show.
  const [first] = pictures;
  const isStretched = [...survey.extents.values()].some((each) => !isPlain(each));
  if (first && isStretched && byOutputs.length && !shapeOver(survey, first, survey.extents))
    survey.extents = guarded(survey, new Map([...byInput, ...byOutputs]));
}
