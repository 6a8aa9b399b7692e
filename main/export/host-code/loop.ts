/** Writes the passes of a loop into `main`. What a round makes outlives it in variables that stand before the loop. */
import { fail } from '../../../common/findings/failure.js';
import { memoryOf } from '../../../common/plan/plan.js';
import type { RecordedPass, Resource } from '../../../common/recording.js';
import type { Dialect, Held } from './dialect.js';
import { RANK } from './formula.js';
import { copied, sideOf } from './memory.js';
import type { Names } from './names.js';
import { Variables, type Holdings, type Setting } from './variables.js';

/** The state of `main`, as far as it is written. */
export interface Main extends Pick<Holdings, 'resource' | 'holderOf'> {
  readonly dialect: Dialect;
  readonly locals: Names;
  readonly body: string[];
  readonly held: Map<Resource, Held>;
  readonly lists: Map<Resource, Held>;
  call(pass: RecordedPass): void;
  settingOf(step: number, setting: Setting): string;
}

function countOf(main: Main, { step, plan, starts }: RecordedPass): string {
  const { dialect } = main;
  const held = (resource?: Resource) => resource && { name: main.resource(resource), memory: resource.memory };
  const holdings: Holdings = {
    setting: (setting) => main.settingOf(step, setting),
    resource: (resource) => main.resource(resource),
    holderOf: (source) => main.holderOf(source),
    sizeOf(source, side) {
      const holder = held(main.holderOf(source));
      return holder && sideOf(dialect, holder, side);
    },
    ownSize(parameter, side, value) {
      const start = starts.get(parameter);
      return start && (start.memory[side] ?? 1) === Number(value) ? sideOf(dialect, held(start)!, side) : undefined;
    },
  };
  return new Variables(dialect, main.locals, main.body, holdings).printer.print(plan.loop!.count, RANK.sum);
}

/** A pass of its own makes the memory for an argument that starts as a fill. */
function blankOf(main: Main, pass: RecordedPass, argument: string, { memory }: Resource): Resource {
  const name = `${pass.name}_${argument}_blank`;
  const blank: Resource = {
    kind: 'output',
    name,
    memory: pass.plan.slices ? memory : memoryOf(pass.plan, argument)!.memory,
  };
  main.call({ ...pass, name, outputs: new Map([[argument, blank]]), onlyFills: true });
  return blank;
}

/** What an argument gets: its start in the first round, and after that what `last` holds. */
function carry(main: Main, pass: RecordedPass, argument: string, source: Resource, last: Held): Resource {
  const { dialect } = main;
  const start = pass.starts.get(argument) ?? blankOf(main, pass, argument, source);
  if (start.memory.depth !== source.memory.depth) {
    fail('export-unsupported', {
      message: `${argument} of ${pass.name} starts as one plane for all slices and goes on as a volume, which an exported program cannot do.`,
      fix: 'Start it from a volume, or export for one slice.',
    });
  }
  const { memory } = pass.plan.slices ? source : memoryOf(pass.plan, argument)!;
  const first = { name: main.resource(start), memory: start.memory };
  const carried: Resource = { kind: 'output', name: `${pass.name}_${argument}`, memory };
  const held = { name: main.locals.claim(carried.name), memory };
  main.body.push(dialect.declare(held, dialect.either(copied(dialect, memory, first), copied(dialect, memory, last))));
  main.held.set(carried, held);
  return carried;
}

export function writeLoop(main: Main, passes: RecordedPass[]): void {
  const { dialect, body, locals } = main;
  const made = new Set(passes.flatMap(({ outputs }) => [...outputs.values()]));
  const isInside = (each: Resource): boolean => made.has(each) || (each.kind === 'converted' && isInside(each.from));
  for (const start of passes.flatMap(({ starts }) => [...starts.values()])) if (!isInside(start)) main.resource(start);
  const count = countOf(main, passes[0]!);
  const kept = { held: new Map<Resource, Held>(), lists: new Map<Resource, Held>() };
  const keep = (kind: keyof typeof kept, resource: Resource, memory = resource.memory): Held => {
    const name = `last_${resource.name}${kind === 'lists' ? '_slices' : ''}`;
    if (!kept[kind].has(resource)) kept[kind].set(resource, { name: locals.claim(name), memory });
    return kept[kind].get(resource)!;
  };
  const before = { length: body.length, held: new Set(main.held.keys()), lists: new Set(main.lists.keys()) };

  for (const pass of passes) {
    const starts = new Map(pass.starts);
    for (const [argument, source] of pass.carried)
      starts.set(argument, carry(main, pass, argument, source, keep('held', source)));
    main.call({ ...pass, starts });
  }
  const flags = passes.flatMap(({ plan, outputs }) =>
    plan.loop!.flags.map((flag) => keep('held', outputs.get(memoryOf(plan, flag)!.name)!)),
  );
  for (const resource of kept.held.keys()) main.resource(resource);
  for (const kind of ['held', 'lists'] as const) {
    for (const [resource, own] of [...main[kind]].filter(([each]) => !before[kind].has(each))) {
      const outer = made.has(resource) ? keep(kind, resource, own.memory) : undefined;
      if (kind === 'lists') body.push(...dialect.slices.release([(outer ?? own).name]));
      else body.push(...(outer ? dialect.releaseLast(outer) : dialect.release([own])));
      if (outer) body.push(`${outer.name} = ${own.name}${dialect.end}`);
      if (outer) main[kind].set(resource, outer);
      else main[kind].delete(resource);
    }
  }

  const round = body.splice(before.length);
  const tests = flags.map(({ name }) => dialect.call('is_set', name));
  body.push(
    ...[...kept.held.values()].map((held) => dialect.declare(held, dialect.nothing(held))),
    ...[...kept.lists.values()].map((list) => dialect.slices.declare(list, { count: '0' })),
    ...dialect.repeat(count, [], round, tests[1] ? `(${tests.join(` ${dialect.or} `)})` : tests[0]),
  );
}
