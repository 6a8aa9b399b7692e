/** What a kernel's indexing says of its pictures and its launch, worked out again only when something that it rests on changes. */
import { LRUCache } from 'lru-cache';
import { keptIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { pictureIn } from '../../bindings/binding.js';
import type { Reach } from '../../source/analysis/reach.js';
import { indexingOf } from '../../source/indexing/execution.js';
import { globalId, parameterValue, type IndexedAccess, type Indexing } from '../../source/indexing/indexed-access.js';
import { equal, symbolsOf } from '../../source/indexing/polynomial.js';
import { highestDimension, peekBinding } from '../infer.js';
import { definedType, matricesOf } from '../matrices.js';
import { kindOf } from '../signature.js';
import { sharedBound } from './axes.js';
import { doubtInput, findExtents, findPixel, readPicture } from './coverage.js';
import { crossesSlices } from './depth.js';
import { unfollowedLayout } from './doubts.js';
import { statedPixel } from './formats.js';
import { bindCounts, printGlobal } from './global-size.js';
import { shapePicture, sizeTable } from './output-sizes.js';
import type { Question } from './reading.js';
import { AREA, sidesIn } from './sizes.js';
import { Survey, type Geometry } from './survey.js';
import { turnedVolume } from './turned.js';

const NOTHING: Geometry = { bindings: new Map(), formats: new Map(), findings: [] };

/** Several passes may share a kernel. */
const KEPT_SURVEYS = 16;

const knownOf = perObject((reach: Reach) => {
  const indexing = indexingOf(reach);
  const sizes = [
    ...(indexing?.accesses.flatMap(({ offset, last = [], limits }) => [offset, last, ...limits]) ?? []),
    ...(indexing?.splits.flatMap(({ dividend, divisor }) => [dividend, divisor]) ?? []),
  ];
  const names = [...new Set(sizes.flatMap(symbolsOf))].join();
  return { indexing, names, surveys: new LRUCache<string, Geometry>({ max: KEPT_SURVEYS }) };
});

/** A source says it all with its input's channels and its global size, and an OpenCV kernel with its definitions. */
function isSpeltOut({ kernel, bindings, input = '', launch }: Question, defines: Record<string, string>): boolean {
  const { scalar, channels } = definedType(defines, 'source');
  if ((scalar ?? channels) && matricesOf(kernel).length) return true;
  const binding = pictureIn(peekBinding(bindings.get(input)?.text));
  const isLaidOut = Boolean(binding?.packed) || binding?.format.channels !== undefined;
  return isLaidOut && bindings.get(input)!.origin === 'source' && launch.global.origin === 'source';
}

export const indexingIn = (reach: Reach): Indexing | undefined => knownOf(reach).indexing;
export const accessesOf = (reach: Reach): IndexedAccess[] => indexingIn(reach)?.accesses ?? [];

/**
 * The input comes first. Its steps give its pixel, and with that how far each id has to run to cover it. What is written
 * over those ranges is then the shape of each output.
 */
function surveyKernel(survey: Survey): Geometry {
  const { kernel, bindings, launch } = survey.question;
  const turned = turnedVolume(survey);
  if (turned) return turned;
  if (survey.question.depth && highestDimension(kernel) === 0) return surveyFlatVolume(survey);
  const pictures = [...survey.outputs.keys()].filter((each) => !survey.isTable(each));
  for (const each of kernel.parameters) {
    const { text, origin } = bindings.get(each.name)!;
    if (each === survey.input || (origin !== 'guessed' && pictureIn(peekBinding(text)))) readPicture(survey, each);
  }
  for (const each of pictures) findPixel(survey, each, statedPixel(each, survey.outputs.get(each)!.format));
  findExtents(survey, pictures);
  doubtInput(survey, pictures);
  for (const each of pictures) shapePicture(survey, each);
  for (const each of survey.outputs.keys()) if (!pictures.includes(each)) sizeTable(survey, each);
  bindCounts(survey);
  // A source that states its launch knows better.
  if (launch.global.origin !== 'source') survey.geometry.global = printGlobal(survey);
  return survey.geometry;
}

/** One id either goes through all voxels, or through a plane while a loop goes through the slices. */
function surveyFlatVolume(survey: Survey): Geometry {
  const { bindings, launch } = survey.question;
  const id = globalId(0);
  const isInPlane = equal(sharedBound(survey.writes, id) ?? [], AREA);
  const isTurn = (name: string) =>
    /^@\d/.test(name) && !survey.deep.splits.some(({ quotient, remainder }) => name === quotient || name === remainder);
  const terms = survey.deep.accesses.flatMap(({ offset }) => offset);
  const isLooped = terms.some((term) => sidesIn(term) === 2 && symbolsOf([term]).some(isTurn));
  if (!isInPlane && !isLooped) return survey.geometry;
  for (const each of survey.outputs.keys()) {
    const isPlane = !survey.accessesOf(each, survey.deep).some(crossesSlices) && !survey.isTable(each);
    if (isPlane) survey.geometry.sizes!.set(each.name, 'width, height');
    if (isPlane && bindings.get(each.name)!.origin === 'inferred')
      survey.geometry.bindings.set(each.name, 'output(width, height)');
  }
  return { ...survey.geometry, global: launch.global.origin === 'source' ? undefined : 'width * height' };
}

export function geometryOf(question: Question, reach: Reach, defines: Record<string, string>): Geometry {
  const { kernel, bindings, input, picture, launch, depth } = question;
  if (isSpeltOut(question, defines)) return NOTHING;
  const { indexing, names, surveys } = knownOf(reach);
  if (!indexing) return { ...NOTHING, findings: unfollowedLayout(question) };
  const grounds = kernel.parameters.filter(
    (each) => kindOf(each) !== 'value' || names.includes(parameterValue(each.name)),
  );
  const key = JSON.stringify([grounds.map(({ name }) => bindings.get(name)), input, picture, launch, depth]);
  return keptIn(surveys, key, () => surveyKernel(new Survey(question, indexing)));
}
