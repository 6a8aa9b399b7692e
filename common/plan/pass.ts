/** From a kernel and its bindings to the launch plan and the argument table. */
import { checkRequirement } from '../bindings/requirements.js';
import { note, type Finding } from '../findings/finding.js';
import { isFloat } from '../picture.js';
import type { Scaling } from '../references.js';
import type { ArgumentRow, LaunchReport } from '../run/report.js';
import { addedSizes } from './clij/geometry.js';
import { peekBinding } from './infer.js';
import { planLaunch } from './launch.js';
import { isFloatSample } from './layout.js';
import { matrixParts } from './matrices.js';
import { fullScale } from './memory.js';
import {
  inputOf,
  memoryOf,
  type Halo,
  type Launch,
  type PassPlan,
  type PictureSource,
  type PlannedArgument,
  type PlannedOutput,
} from './plan.js';
import { rescaleOfOutput } from './rescale.js';
import { Resolver, type PassFacts } from './resolver.js';
import { isWritten, kindOf } from './signature.js';
import { parameterRow, settingRow } from './table.js';

export interface PlannedPass {
  /** Missing if a finding is an error. */
  plan?: PassPlan;
  /** The picture that the pass works on. */
  input?: PictureSource;
  rows: ArgumentRow[];
  launch: LaunchReport;
  findings: Finding[];
  /** Of its `// @spacing` line. */
  spacing?: number[];
}

/** What takes a floating result back to the units of an integer input. */
function scalingOf(plan: PassPlan): Scaling | undefined {
  const input = inputOf(plan);
  if (!input || !('source' in input.initial)) return undefined;
  const { source } = input.initial;
  const { scale, offset } = input.initial.kind === 'picture' ? input.initial.conversion : { scale: 1, offset: 0 };
  const { normalized, sample } = input.memory.format;
  const back =
    source.scaling ?? (isFloat(source.shape.type) ? undefined : { scale: 1, offset: 0, type: source.shape.type });
  if (!back) return undefined;
  const own = scale * (normalized ? fullScale(sample) : 1);
  return { scale: own * back.scale, offset: offset * back.scale + back.offset, type: back.type };
}

function outputsOf({ kernel }: PassFacts, plan: PassPlan): PlannedOutput[] {
  const scaling = scalingOf(plan);
  const input = inputOf(plan);
  const outputs = kernel.parameters.flatMap((parameter) => {
    const { name } = parameter;
    const owner = memoryOf(plan, name);
    const isDeclared = owner?.name === name && owner.initial.kind === 'fill' && !owner.previous && !owner.carried;
    if (!owner || !(isDeclared || isWritten(parameter))) return [];
    const binding = peekBinding(owner.binding);
    const output = {
      name,
      argument: owner.name,
      scaling: isFloatSample(owner.memory.format.sample) ? scaling : undefined,
      rescale: input && binding?.kind === 'output' ? rescaleOfOutput(binding, input) : undefined,
    };
    return [{ output, isDeclared }];
  });
  return outputs.toSorted((a, b) => Number(b.isDeclared) - Number(a.isDeclared)).map(({ output }) => output);
}

/** Each repeat may read what the last has brought nearer. */
function statedHalo([x = 0, y = x, z = y]: number[], { repeat }: Launch, isDeep: boolean): Halo | undefined {
  const all = (once: number) => Math.ceil(once) * (repeat?.count ?? 1);
  return repeat?.flag || !Number.isFinite(x + y + z) ? undefined : { x: all(x), y: all(y), z: isDeep ? all(z) : 0 };
}

function guessNotes({ kernel, bindings }: PassFacts): Finding[] {
  return kernel.parameters.flatMap(({ name, place }) => {
    const { text, origin } = bindings.get(name)!;
    if (origin !== 'guessed') return [];
    return note('argument-guessed', {
      message: `Nothing says what ${name} should be, so the preview guesses ${text}.`,
      fix: `Set it in the argument table, or with a line // @arg ${name} = … in the source.`,
      argument: name,
      line: place.line,
      remedy: { label: `Keep ${text}`, kind: 'bind', argument: name, binding: text },
    });
  });
}

const unrescaledNote = ({ upstream }: PassFacts, name: string): Finding =>
  note('values-not-rescaled', {
    message: `${name} is an earlier result that is not in the input's units, so its figures are not ${upstream.original?.rescale?.unit || 'rescaled'}.`,
    fix: `To measure the input, bind ${name} to original. If that kernel keeps the units, bind its result to output(stored).`,
    argument: name,
  });

export function planPass(facts: PassFacts): PlannedPass {
  const { kernel, bindings, directives } = facts;
  const resolver = new Resolver(facts);
  const { lazy } = resolver;
  const matrices = matrixParts(kernel);
  const added = addedSizes(kernel);
  const planned: PlannedArgument[] = [];
  const rows = kernel.parameters.map((parameter) => {
    const { name, type } = parameter;
    const chosen = bindings.get(name)!;
    const resolved = lazy.tryTo(() => resolver.argument(parameter));
    const found = matrices.get(name);
    const matrix = found && { pointer: found.pointer.name, part: found.part };
    const isRead = parameter.usage.reads.length > 0;
    if (resolved) planned.push({ ...resolved, name, binding: chosen.text, origin: chosen.origin, isRead, matrix });
    const hasLayout = kindOf(parameter) === 'value' && type.kind !== 'unknown';
    const layout = hasLayout ? lazy.tryTo(() => resolver.layout(type)) : undefined;
    const row = parameterRow({ parameter, chosen, directive: directives.arg.get(name), resolved, layout });
    return { ...row, partOf: matrix?.pointer ?? added.get(name)?.picture };
  });
  const settings = [...facts.settings].map(([name, chosen]) =>
    settingRow(
      name,
      chosen,
      directives.let.get(name)!,
      lazy.tryTo(() => resolver.setting(name)),
    ),
  );
  const launching = lazy.tryTo(() => planLaunch(facts.launch, (field) => resolver.sizes(field), resolver.repeat()));
  const loop = lazy.tryTo(() => resolver.looping());
  const input = lazy.tryTo(() => resolver.picture());
  const isArgument = (name: string) => bindings.has(name) || facts.settings.has(name) || directives.param.has(name);
  const requirements = directives.require.flatMap((each) => {
    const check = () => ({ ...each, formula: checkRequirement(each, resolver, isArgument) });
    return lazy.tryTo(() => lazy.get(`line ${each.line}: ${each.text}`, { line: each.line }, check)) ?? [];
  });
  const [halo, spacing] = (['halo', 'spacing'] as const).map((name) => lazy.tryTo(() => resolver.alongAxes(name)));
  const result = {
    input,
    spacing,
    rows: [...rows, ...settings],
    launch: launching?.launch.written ?? facts.launch,
    findings: [
      ...lazy.findings,
      ...guessNotes(facts),
      ...[...resolver.unrescaled].map((name) => unrescaledNote(facts, name)),
    ],
  };
  if (!launching || lazy.findings.length) return result;
  const definitions = Object.entries(facts.defines).map(([name, text]) => ({
    name,
    text,
    formula: facts.definitionFormulas.get(name),
  }));
  const plan: PassPlan = {
    kernel: kernel.name,
    arguments: planned,
    outputs: [],
    ...launching,
    launch: { ...launching.launch, covering: resolver.covering() },
    definitions,
    requirements,
    ...(facts.takesVolume && { takesVolume: true }),
    ...(loop && { loop }),
    halo: halo && statedHalo(halo, launching.launch, facts.takesVolume && !facts.upstream.planes),
  };
  return { ...result, plan: { ...plan, outputs: outputsOf(facts, plan) } };
}
