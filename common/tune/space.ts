/** What there is to tune: for each pass, its definitions and its local size, under their constraints; then build options. */
import { namesIn, parseExpression } from '../bindings/expression.js';
import { fail } from '../findings/failure.js';
import type { Freedom, Measurement } from '../profile/measurement.js';
import { sum } from '../profile/statistics.js';
import { nameOfStep } from '../project/step-names.js';
import type { ArgumentRow, PassReport } from '../run/report.js';
import type { RunRequest } from '../run/request.js';
import { LOCAL_WORDS } from '../plan/launch.js';
import { NO_OPTIONS, usualBuildOptions } from './build-options.js';
import { Constraints } from './constraints.js';
import { listedLocalSizes, usualLocalSizes, type LocalSizes } from './local-sizes.js';
import type { Axis, Configuration, TuneOptions } from './tune.js';

/** A range with more whole numbers than this is tried at even steps. */
const MOST_IN_RANGE = 16;

/** Axes that are searched together, while those of other passes stand still. */
export interface Block {
  axes: Axis[];
  /** The passes whose times its axes can change. */
  passes: string[];
  /** Their time in the starting configuration. */
  ms: number;
  allows: (configuration: Configuration) => boolean;
}

export interface Space {
  axes: Axis[];
  start: Configuration;
  /** The slowest first, and those of build options last. */
  blocks: Block[];
}

function valuesOf({ control, resolved = '' }: ArgumentRow): string[] {
  if (control.kind === 'choice') return control.choices.map(({ binding }) => binding);
  if (control.kind !== 'number' || !control.integer || !control.range) return [];
  const { min, max } = control.range;
  const count = Math.min(MOST_IN_RANGE, max - min + 1);
  const steps = Array.from({ length: count }, (_, i) => Math.round(min + (i * (max - min)) / (count - 1)));
  return [...steps.map(String), resolved];
}

/** Numbers go in rising order, so that neighbours on an axis are alike. */
function ordered(values: string[]): string[] {
  const distinct = [...new Set(values)];
  return distinct.every((value) => Number.isFinite(Number(value))) ? distinct.sort((a, b) => +a - +b) : distinct;
}

class SpaceBuilder {
  readonly axes: Axis[] = [];
  readonly start: Configuration = {};
  /** The axes that reach each pass, by the names that its source knows them by. */
  private readonly reach = new Map<PassReport, Map<string, Axis>>();

  constructor(
    private readonly request: RunRequest,
    private readonly passes: PassReport[],
    private readonly measurement: Measurement,
    private readonly options: TuneOptions,
  ) {
    for (const pass of passes) this.reach.set(pass, new Map());
    this.addDefinitions();
  }

  /** `claimed` are the axes of the blocks so far: a definition is searched with the slowest pass that has it. */
  blockOf(pass: PassReport, claimed: Set<Axis>): Block {
    const known = this.reach.get(pass)!;
    const sizes = this.localSizesOf(pass);
    const locals = sizes?.sides.map((sides, dimension) => this.addLocal(pass, sides, dimension)) ?? [];
    const axes = [...known.values()].filter((axis) => !claimed.has(axis));
    for (const axis of axes) claimed.add(axis);
    const reached = this.passes.filter((each) => [...this.reach.get(each)!.values()].some((a) => axes.includes(a)));
    const tests = reached.map((each) => this.testOf(each));
    const passes = reached.map(({ name }) => name);
    return {
      axes,
      passes,
      ms: passes.reduce((sum, name) => sum + this.msOf(name), 0),
      allows: (configuration) =>
        (sizes?.allows(locals.map(({ name }) => Number(configuration[name]))) ?? true) &&
        tests.every((test) => test(configuration)),
    };
  }

  optionsBlockOf(index: number): Block | undefined {
    const { request, measurement, options } = this;
    const [step, passes] = [request.passes[index]!, this.passes.filter((pass) => pass.step === index)];
    const stated = step.buildOptions?.split(/\s+/) ?? [];
    const listed = options.optionSets ?? usualBuildOptions(passes.map((pass) => this.freedomOf(pass)));
    const fresh = listed.filter((option) => !stated.includes(option));
    if (!fresh.length || !passes.length) return undefined;
    const name = request.passes.length > 1 ? `${nameOfStep(step, index)}.options` : 'options';
    const start = (this.start[name] = step.tuned?.[measurement.device.name]?.buildOptions || NO_OPTIONS);
    const axis: Axis = { name, step: index, kind: 'options', values: [...new Set([NO_OPTIONS, start, ...fresh])] };
    this.axes.push(axis);
    const names = passes.map((pass) => pass.name);
    return { axes: [axis], passes: names, ms: sum(names.map((each) => this.msOf(each))), allows: () => true };
  }

  msOf(pass: string): number {
    return this.measurement.times?.passes.find(({ name }) => name === pass)?.kernelMs.median ?? 0;
  }

  private freedomOf({ name }: PassReport): Freedom {
    return this.measurement.freedoms.find((each) => each.name === name)!;
  }

  private addDefinitions(): void {
    const { request, options } = this;
    const listed = new Map(Object.entries(options.values ?? {}));
    const unused = new Set(listed.keys());
    for (const pass of this.passes) {
      const step = request.passes[pass.step]!;
      const prefix = request.passes.length > 1 ? `${nameOfStep(step, pass.step)}.` : '';
      const rows = pass.arguments.filter(({ role }) => role === 'definition');
      const starting = new Map([
        ...Object.entries(step.defines ?? {}),
        ...rows.map(({ name, resolved = '' }) => [name, resolved] as const),
      ]);
      // A source may also give a definition its default under #ifndef, where only its own name tells whose it is.
      const named = [...listed.keys()].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
      for (const definition of new Set([...starting.keys(), ...named.filter((name) => step.source.includes(name))])) {
        const name = prefix + definition;
        const row = rows.find((each) => each.name === definition);
        const stated = listed.get(name) ?? listed.get(definition);
        const values = ordered(stated ?? (row ? valuesOf(row) : []));
        for (const key of [name, definition]) unused.delete(key);
        if (values.length < (stated ? 1 : 2)) continue;
        let axis = this.axes.find((each) => each.name === name);
        if (!axis) {
          this.axes.push((axis = { name, step: pass.step, values, kind: 'definition', definition }));
          if (starting.has(definition)) this.start[name] = starting.get(definition)!;
        }
        this.reach.get(pass)!.set(definition, axis);
      }
    }
    if (!unused.size) return;
    fail('usage', {
      message: `There is no definition ${[...unused].join(' or ')} to try values for.`,
      fix: 'Name one that the source uses. In a project of several steps, write STEP.NAME.',
    });
  }

  private localSizesOf(pass: PassReport): LocalSizes | undefined {
    const { launch, arguments: rows } = pass;
    const { localSizes } = this.options;
    const freedom = this.freedomOf(pass);
    const global = launch?.global.value;
    const wordsIn = (text: string): string[] => text.match(/\w+/g) ?? [];
    if (!global || freedom.fixedLocalSize) return undefined;
    const isDefinition = (word: string) =>
      this.reach.get(pass)!.has(word) || rows.some(({ name, role }) => role === 'definition' && name === word);
    if (wordsIn(launch.local.text).some(isDefinition)) return undefined;
    const mustDivide = launch.round === 'exact' && !wordsIn(launch.global.text).some((w) => LOCAL_WORDS.includes(w));
    const { workItemSizes } = this.measurement.device.limits;
    const sizes = localSizes
      ? listedLocalSizes(localSizes, global.length)
      : usualLocalSizes({ global, local: launch.local.value, mustDivide }, freedom, workItemSizes);
    return sizes.sides.some(({ length }) => length > (localSizes ? 0 : 1)) ? sizes : undefined;
  }

  private addLocal(pass: PassReport, sides: number[], dimension: number): Axis {
    const word = LOCAL_WORDS[dimension]!;
    const name = this.passes.length > 1 ? `${pass.name}.${word}` : word;
    const axis: Axis = {
      name,
      step: pass.step,
      values: sides.map(String),
      kind: 'local',
      dimension,
      inner: pass.inner,
    };
    const side = pass.launch?.local.value?.[dimension];
    if (side) this.start[name] = `${side}`;
    this.axes.push(axis);
    this.reach.get(pass)!.set(word, axis);
    return axis;
  }

  private testOf(pass: PassReport): (configuration: Configuration) => boolean {
    const known = this.reach.get(pass)!;
    const constraints = new Constraints(pass, new Set(known.keys()));
    const tests = this.freedomOf(pass).requirements.map((text) => constraints.lenient(text));
    const has = (name: string) => known.has(name) || pass.arguments.some((row) => row.name === name);
    const isOthers = (name: string) =>
      !has(name) && this.passes.some((each) => each.arguments.some((row) => row.name === name));
    for (const condition of (this.options.require ?? []).map(parseExpression))
      if (!namesIn(condition).some(isOthers)) tests.push((chosen) => constraints.holds(condition, chosen));
    return (configuration) => {
      const chosen = new Map<string, string>();
      for (const [word, { name }] of known)
        if (Object.hasOwn(configuration, name)) chosen.set(word, configuration[name]!);
      return tests.every((test) => test(chosen));
    };
  }
}

/** `reports` and `measurement` are those of the starting configuration. */
export function spaceOf(
  request: RunRequest,
  reports: PassReport[],
  measurement: Measurement,
  options: TuneOptions,
): Space {
  const passes = reports.filter(({ skipped }) => !skipped);
  const builder = new SpaceBuilder(request, passes, measurement, options);
  const claimed = new Set<Axis>();
  const blocks = passes
    .toSorted((a, b) => builder.msOf(b.name) - builder.msOf(a.name))
    .map((pass) => builder.blockOf(pass, claimed))
    .filter(({ axes }) => axes.length);
  blocks.push(...request.passes.flatMap((_, index) => builder.optionsBlockOf(index) ?? []));
  return { axes: builder.axes, start: builder.start, blocks };
}
