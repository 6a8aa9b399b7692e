/** What a kernel's indexing says of its pictures and its launch, worked out again only when something that it rests on changes. */
import { pictureIn } from '../../bindings/binding.js';
import type { Reach } from '../../source/analysis/reach.js';
import { indexingOf } from '../../source/indexing/execution.js';
import { parameterValue, type IndexedAccess, type Indexing } from '../../source/indexing/indexed-access.js';
import { symbolsOf } from '../../source/indexing/polynomial.js';
import { peekBinding } from '../infer.js';
import { definedType, matricesOf } from '../matrices.js';
import { kindOf } from '../signature.js';
import { unfollowedLayout } from './doubts.js';
import type { Question } from './reading.js';
import { surveyKernel, type Geometry } from './survey.js';

const NOTHING: Geometry = { bindings: new Map(), formats: new Map(), findings: [] };

interface Known {
  indexing: Indexing | undefined;
  /** The names in it. */
  names: string;
  last?: { key: string; geometry: Geometry };
}

const known = new WeakMap<Reach, Known>();

function read(reach: Reach): Known {
  const indexing = indexingOf(reach);
  const sizes = [
    ...(indexing?.accesses.flatMap(({ offset, last = [], limits }) => [offset, last, ...limits]) ?? []),
    ...(indexing?.splits.flatMap(({ dividend, divisor }) => [dividend, divisor]) ?? []),
  ];
  return { indexing, names: [...new Set(sizes.flatMap(symbolsOf))].join() };
}

/** A source says it all with its input's channels and its global size, and an OpenCV kernel with its definitions. */
function isSpeltOut({ kernel, bindings, input = '', launch }: Question, defines: Record<string, string>): boolean {
  const { scalar, channels } = definedType(defines, 'source');
  if ((scalar ?? channels) && matricesOf(kernel).length) return true;
  const binding = pictureIn(peekBinding(bindings.get(input)?.text));
  const isLaidOut = Boolean(binding?.packed) || binding?.format.channels !== undefined;
  return isLaidOut && bindings.get(input)!.origin === 'source' && launch.global.origin === 'source';
}

function knownOf(reach: Reach): Known {
  const entry = known.get(reach) ?? read(reach);
  known.set(reach, entry);
  return entry;
}

export const indexingIn = (reach: Reach): Indexing | undefined => knownOf(reach).indexing;
export const accessesOf = (reach: Reach): IndexedAccess[] => indexingIn(reach)?.accesses ?? [];

export function geometryOf(question: Question, reach: Reach, defines: Record<string, string>): Geometry {
  const { kernel, bindings, input, picture, launch, depth } = question;
  if (isSpeltOut(question, defines)) return NOTHING;
  const entry = knownOf(reach);
  if (!entry.indexing) return { ...NOTHING, findings: unfollowedLayout(question) };
  const grounds = kernel.parameters.filter(
    (each) => kindOf(each) !== 'value' || entry.names.includes(parameterValue(each.name)),
  );
  const key = JSON.stringify([grounds.map(({ name }) => bindings.get(name)), input, picture, launch, depth]);
  if (entry.last?.key !== key) entry.last = { key, geometry: surveyKernel(question, entry.indexing) };
  return entry.last.geometry;
}
