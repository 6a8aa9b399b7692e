/** Why a parameter cannot be given a value, and what would do. */
import type { Binding } from '../bindings/binding.js';
import { fail } from '../findings/failure.js';
import type { KernelFacts, Parameter } from '../source/facts.js';
import { highestDimension } from './infer.js';
import { isOutput, kindOf } from './signature.js';
import { suggestionsFor } from './suggestions.js';

function whyUnbound(parameter: Parameter): string {
  const kind = kindOf(parameter);
  if (kind === 'local') return 'is local memory, whose size the host has to give, and it has none';
  if (kind === 'value') return 'has no value, and its name does not say which it should have';
  if (isOutput(parameter)) return 'is added to, and nothing says how many elements it has';
  return 'is read by the kernel, and nothing says what it holds';
}

export function unbound(parameter: Parameter): never {
  const { name, spelling } = parameter;
  const binding = suggestionsFor(parameter)[0] ?? '0';
  return fail('argument-unbound', {
    message: `${name} (${spelling}) ${whyUnbound(parameter)}.`,
    fix: `Bind it, for example to ${binding}: in the argument table (--arg "${name}=…" on the command line), or with a line // @arg ${name} = … in the source.`,
    remedy: { label: `Bind ${name} to ${binding}`, kind: 'bind', argument: name, binding },
  });
}

const KIND_NAMES = {
  value: 'passed by value',
  buffer: 'a buffer',
  image: 'an image',
  local: 'local memory',
  sampler: 'a sampler',
};

const BINDING_NAMES: Record<Binding['kind'], string> = {
  value: 'a plain value',
  input: 'the input picture',
  original: 'the original picture',
  earlier: "an earlier pass's output",
  previous: 'what an output held before',
  file: 'a file',
  bytes: "a file's bytes",
  hex: 'the bytes of a value',
  null: 'null',
  output: 'an output',
  local: 'local memory',
  sampler: 'a sampler',
  same: 'the memory of a parameter of another kind',
};

export function mismatch(parameter: Parameter, binding: Binding): never {
  const { name, spelling } = parameter;
  return fail('binding-mismatch', {
    message: `${name} (${spelling}) is ${KIND_NAMES[kindOf(parameter)]}, and cannot take ${BINDING_NAMES[binding.kind]}.`,
    fix: `Bind it to something like ${suggestionsFor(parameter).slice(0, 3).join(' or ')}.`,
  });
}

export const usualLocalSize = (kernel: KernelFacts): string => (highestDimension(kernel) > 0 ? '16, 16' : '256');

export function needsLocalSize(kernel: KernelFacts): never {
  const value = usualLocalSize(kernel);
  return fail('local-size-needed', {
    message: 'A binding uses local_width or local_height, but the local size is left to the driver.',
    fix: `State the local size, such as ${value}.`,
    launch: 'local',
    remedy: { label: `Set the local size to ${value}`, kind: 'launch', field: 'local', value },
  });
}
