/** Bindings that would fit a parameter, for menus, fixes and previews. */
import type { Parameter } from '../source/facts.js';
import { namesTable, namesWeights } from './names.js';
import { elementTypeOf, isIntegerScalar, isOutput, isWritable, kindOf } from './signature.js';

const IDENTITY = '[[0, 0, 0], [0, 1, 0], [0, 0, 0]]';

function memorySuggestions(parameter: Parameter): string[] {
  const isImage = kindOf(parameter) === 'image';
  if (isOutput(parameter)) {
    const formats = isImage ? ['output(grey)', 'output(rgba)', 'output(unorm8)'] : ['output(rgb)', 'output(256)'];
    const all = ['output', 'output(width / 2, height / 2)', ...formats];
    return parameter.usage.accumulates ? [...new Set(['output(256)', 'output(1)', ...all])] : all;
  }
  const pictures = ['input', 'input(grey)', 'input(rgb)', 'input(rgba)', 'input(unit)'];
  const values = [IDENTITY, 'array(256, i)', 'gaussian(2, 6)'];
  if (namesTable(parameter.name)) return ['array(256, i)', 'array(256, 255 - i)', 'file("table.npy")'];
  if (namesWeights(parameter.name)) return [...values, 'file("mask.npy")', 'input'];
  return [...pictures, 'file("other.png")', ...values, ...(isWritable(parameter) ? ['output'] : [])];
}

/** The likeliest first. */
export function suggestionsFor(parameter: Parameter): string[] {
  const { type } = parameter;
  switch (kindOf(parameter)) {
    case 'local':
      return ['local(local_width * local_height)', 'local((local_width + 2) * (local_height + 2))', 'local(256)'];
    case 'sampler':
      return ['sampler(nearest, clamp_to_edge)', 'sampler(linear, clamp_to_edge)'];
    case 'value':
      if (type.kind === 'enum') return Object.keys(type.members);
      if (type.kind === 'vector') return [`[${Array(type.length).fill(1).join(', ')}]`];
      return type.kind === 'scalar' ? ['1', 'width', 'height', 'width * height'] : ['0'];
    default:
      return memorySuggestions(parameter);
  }
}

/** Something to show while the user has not said. Local memory gets none, since too little of it crashes. */
export function guessFor(parameter: Parameter): string | undefined {
  const { name, type } = parameter;
  const kind = kindOf(parameter);
  if (kind === 'local') return undefined;
  if (type.kind === 'scalar' && /thresh|cutoff/i.test(name)) return isIntegerScalar(type) ? '127' : '0.5';
  if (type.kind === 'scalar' && /pitch|stride/i.test(name)) return 'width';
  const holdsNumbers = kind !== 'buffer' || elementTypeOf(parameter).kind === 'scalar';
  if (!holdsNumbers && !isOutput(parameter) && (namesTable(name) || namesWeights(name))) return '[0]';
  return suggestionsFor(parameter)[0];
}
