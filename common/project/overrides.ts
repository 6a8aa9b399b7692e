/** Lays what a caller states, as with `--arg blur.sigma=3`, over the steps of a target. */
import { parseFolders } from '../bindings/build-options.js';
import { fail } from '../findings/failure.js';
import type { PassRequest } from '../run/request.js';
import type { Source } from '../source/read.js';

export type StepOverrides = Pick<
  PassRequest,
  'kernel' | 'bindings' | 'defines' | 'includeFolders' | 'buildOptions' | 'launch'
>;

/** With its headers, which may hold settings and whole passes. */
type ReadStep = (step: PassRequest) => Source;

function knows(step: PassRequest, key: string, read: ReadStep): boolean {
  const { kernels, annotations } = read(step);
  const name = key.slice(key.lastIndexOf('.') + 1);
  const namesOf = (...lines: string[]) =>
    annotations.flatMap((each) => (lines.includes(each.name) ? /\w*/.exec(each.text.trim())![0] : []));
  if (name !== key) return namesOf('pass').includes(key.slice(0, -name.length - 1));
  const parameters = kernels.flatMap((kernel) => kernel.parameters.map((parameter) => parameter.name));
  return [...Object.keys(step.bindings ?? {}), ...namesOf('arg', 'let'), ...parameters].includes(name);
}

/** The steps that a binding is for, and its name in them: the step that it names, or else each that has it. */
function route(steps: PassRequest[], key: string, read: ReadStep): [PassRequest[], string] {
  const [first = '', ...rest] = key.split('.');
  const named = rest.length ? steps.filter(({ name }) => name === first) : [];
  if (named.length) return [named, rest.join('.')];
  const knowing = steps.length === 1 ? steps : steps.filter((step) => knows(step, key, read));
  if (knowing.length) return [knowing, key];
  fail('usage', {
    message: `No step has ${key}. The steps are ${steps.map(({ name }) => name).join(', ')}.`,
    fix: 'Name the step and its argument, as in blur.sigma. On the command line, kernelscope args lists them.',
  });
}

export function overrideSteps(steps: PassRequest[], overrides: StepOverrides, read: ReadStep): PassRequest[] {
  const { kernel, bindings = {}, defines, includeFolders = [], buildOptions } = overrides;
  const stated = Object.entries<string | undefined>(overrides.launch ?? {}).filter(([, text]) => text !== undefined);
  const launch = Object.fromEntries(stated);
  if (steps.length > 1 && (kernel !== undefined || stated.length)) {
    fail('usage', {
      message: `A kernel or a launch is stated for one step, and the project has ${steps.length}.`,
      fix: 'State it in the project file.',
    });
  }
  // Bare names go first, so that one that names its step wins.
  const routed = Object.entries(bindings)
    .sort(([a], [b]) => Number(a.includes('.')) - Number(b.includes('.')))
    .map(([key, text]) => [...route(steps, key, read), text] as const);

  return steps.map((step) => {
    const own = routed.filter(([takers]) => takers.includes(step));
    // A bare name stands for that parameter in every pass, so it also replaces the step's own `rows.name`.
    const kept = Object.entries(step.bindings ?? {}).filter(
      ([key]) => !own.some(([, name]) => key.endsWith(`.${name}`)),
    );
    // Likewise, a launch is stated for every pass.
    const launches = Object.entries(step.launches ?? {}).map(([pass, own]) => [pass, { ...own, ...launch }] as const);
    return {
      ...step,
      kernel: kernel ?? step.kernel,
      bindings: Object.fromEntries([...kept, ...own.map(([, name, text]) => [name, text] as const)]),
      defines: { ...step.defines, ...defines },
      includeFolders: [...includeFolders, ...(step.includeFolders ?? [])].flatMap(parseFolders),
      buildOptions: [step.buildOptions, buildOptions].filter(Boolean).join(' '),
      launch: { ...step.launch, ...launch },
      launches: step.launches && Object.fromEntries(launches),
    };
  });
}
