/** A captured launch as a project in which everything is stated. */
import { samplerBinding } from '../../bindings/binding.js';
import { parseBuildOptions } from '../../bindings/build-options.js';
import { quote } from '../../bindings/tokens.js';
import { shortestFloat } from '../../digits.js';
import { Failure } from '../../findings/failure.js';
import { describeFormat, formatOfCodes } from '../../image-formats.js';
import { keptIn } from '../../maps.js';
import { PROJECT_ENDING, PROJECT_VERSION, type Project } from '../../project/schema.js';
import { isStepName } from '../../project/step-names.js';
import { printProject } from '../../project/text.js';
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from '../../run/request.js';
import type { CType } from '../../source/facts.js';
import { ADDRESSINGS, FILTER_LINEAR, FIRST_ADDRESSING, IMAGE_TYPES } from '../format/constants.js';
import { contentsPath, type Call, type Capture } from '../format/schema.js';
import { footprintOf, isNull, type Footprint, type Range } from '../trace/footprint.js';
import { numbersIn } from '../trace/kernel-source.js';
import { isGoneBy, memoryArgument, objectsOf, settingOf } from '../trace/objects.js';
import type { CapturedLaunch, MemoryObject, Objects } from '../trace/objects.js';
import { overlap } from '../trace/uses.js';
import { pictureOf } from './layout.js';

/** Another device may be that much slower. */
const SLOWDOWN = 100;

/** Why a launch cannot become a project. */
class Obstacle extends Error {}

function blocked(reason: string): never {
  throw new Obstacle(reason);
}

function literalOf(value: number | bigint, type: CType): string {
  if (typeof value === 'bigint') return value >= 2n ** 63n ? `${value}ul` : String(value);
  if (!Number.isFinite(value)) return value > 0 ? 'INFINITY' : '-INFINITY';
  const isFloat = 'scalar' in type && type.scalar === 'float';
  const digits = Object.is(value, -0) ? '-0' : String(isFloat ? shortestFloat(value) : value);
  return `${digits}${/[.e]/.test(digits) ? '' : '.0'}${isFloat ? 'f' : ''}`;
}

/** `value` is the bytes in hexadecimal, which stay where no number says them all: a struct, or a NaN with its payload. */
export function valueBinding(value: string, type: CType): string {
  const numbers = numbersIn(value, type);
  if (!numbers || numbers.some((each) => Number.isNaN(each) || each === -(2n ** 63n))) return `hex("${value}")`;
  const literals = numbers.map((each) => literalOf(each, type));
  return type.kind === 'vector' ? `[${literals.join(', ')}]` : literals[0]!;
}

const rangeOf = ({ offset, bytes }: MemoryObject): Range => ({ from: offset, to: offset + bytes });
const options = (named: Record<string, string | number | false | undefined>): string[] =>
  Object.entries(named).flatMap(([name, value]) => (value ? `${name}=${value}` : []));

class Bindings {
  private readonly call: Call;

  constructor(
    private readonly objects: Objects,
    private readonly launch: CapturedLaunch,
    private readonly footprint: Footprint,
  ) {
    this.call = objects.capture.calls[launch.call]!;
  }

  of(index: number): string {
    const { objects, launch } = this;
    const { name, type } = this.footprint.source.facts.parameters[index]!;
    const setting = settingOf(objects, launch, index) ?? blocked(`${name} is not set`);
    const { value, size = 0, object = 0 } = setting;
    if (setting.name !== 'clSetKernelArg') blocked(`${name} is shared virtual memory, which is not recorded`);
    if (type.kind === 'sampler') return this.sampler(objects.capture.calls[objects.all.get(object)?.made ?? -1], name);
    if (type.kind !== 'pointer' && type.kind !== 'image')
      return valueBinding(value ?? blocked(`${name} has no value`), type);
    if (type.kind === 'pointer' && type.space === 'local') return `local(bytes=${size})`;
    if (isNull(value)) return 'null';
    const memory = objects.memories.get(object) ?? blocked(`${name} is no memory that the recorder has seen made`);
    return isGoneBy(memory, launch.call) ? blocked(`${name} had been released`) : this.memory(index, memory);
  }

  private sampler(made: Call | undefined, name: string): string {
    const addressing =
      ADDRESSINGS[(made?.addressing ?? 0) - FIRST_ADDRESSING] ?? blocked(`${name} is no known sampler`);
    return samplerBinding({
      addressing,
      filter: made?.filter === FILTER_LINEAR ? 'linear' : 'nearest',
      normalized: !!made?.normalized,
    });
  }

  /** The arguments that share bytes with this one, also through others. The first of them owns them all. */
  private sharers(index: number, among: number[]): { owner: number; span: Range } {
    const rangeAt = (each: number) => rangeOf(memoryArgument(this.objects, this.launch, each)!);
    const sorted = among.toSorted(
      (a, b) => rangeAt(a).from - rangeAt(b).from || rangeAt(b).to - rangeAt(a).to || a - b,
    );
    let group = { owner: -1, span: { from: 0, to: 0 } };
    for (const [place, each] of sorted.entries()) {
      const range = rangeAt(each);
      if (overlap(group.span, range)) group.span.to = Math.max(group.span.to, range.to);
      else if (place > sorted.indexOf(index)) break;
      else group = { owner: each, span: range };
    }
    return group;
  }

  private memory(index: number, memory: MemoryObject): string {
    const { objects, launch, footprint } = this;
    const { parameters } = footprint.source.facts;
    const [before, after] = [this.call.before, this.call.after].map((each) =>
      each?.find(({ arguments: all }) => all.includes(index)),
    );
    const stored = before && objects.memories.get(before.memory);
    if (!before || !stored) blocked(`${parameters[index]!.name} could not be read`);
    const sharing = before.arguments.filter((each) => memoryArgument(objects, launch, each)?.root === memory.root);
    const { owner, span } = this.sharers(index, sharing);
    if (owner !== index) {
      const part =
        memory.bytes < span.to - span.from ? options({ from: memory.offset - span.from, count: memory.bytes }) : [];
      return `same(${[parameters[owner]!.name, ...part].join(', ')})`;
    }
    const isWritten = after?.file !== before.file || sharing.some((each) => parameters[each]!.usage.writes.length);
    const fileOf = (digest: string) => quote(`../${contentsPath(digest)}`);
    const bytes = span.to - span.from;
    const part = bytes < stored.bytes ? { from: span.from - stored.offset, count: bytes } : {};
    const rest = options({ ...part, after: after && isWritten && fileOf(after.file) });
    return `bytes(${[fileOf(before.file), ...this.view(index, memory, bytes), ...rest].join(', ')})`;
  }

  private view(index: number, { image }: MemoryObject, bytes: number): (string | number)[] {
    if (!image) {
      const { size = [], words = [] } = pictureOf(this.objects, this.launch, this.footprint, index, bytes) ?? {};
      return [...size, ...words];
    }
    const format = formatOfCodes(...image.format) ?? blocked('an image has a format of the vendor’s own');
    const isDeep = /^image(3d|2d_array)/.test(IMAGE_TYPES[image.type] ?? '');
    return [...image.sizes.slice(0, isDeep ? 3 : 2), `format="${describeFormat(format)}"`];
  }
}

function projectOf(objects: Objects, launch: CapturedLaunch): Project {
  const { calls } = objects.capture;
  const { kernel, global, local, offset } = launch;
  const hasSource = calls[kernel.build ?? -1]?.source;
  const footprint =
    footprintOf(objects, launch) ??
    blocked(hasSource ? 'its parameters cannot be read from its source' : 'its program was not built from source');
  const { facts, file, options: built } = footprint.source;
  const bindings = new Bindings(objects, launch, footprint);
  const { defines, others } = parseBuildOptions(built);
  const [began, ended] = calls[launch.call]!.ran ?? [0, 0];
  const seconds = Math.min(MAX_TIMEOUT_SECONDS, Math.ceil((SLOWDOWN * (ended - began)) / 1e10) * 10);
  const step = {
    name: isStepName(kernel.name) ? kernel.name : 'launch',
    file: `../${file}`,
    kernel: kernel.name,
    bindings: Object.fromEntries(facts.parameters.map(({ name }, index) => [name, bindings.of(index)])),
    defines,
    buildOptions: others.join(' '),
    launch: {
      global: global.join(', '),
      local: local?.join(', '),
      offset: offset.some(Boolean) ? offset.join(', ') : undefined,
    },
  };
  return {
    version: PROJECT_VERSION,
    timeoutSeconds: seconds > DEFAULT_TIMEOUT_SECONDS ? seconds : undefined,
    steps: [step],
  };
}

export interface Projects {
  /** The text of each, by its path in the capture. Equal launches share one. */
  texts: Map<string, string>;
  /** By call, a launch's path or why it has none. */
  outcomes: Map<number, Pick<Call, 'project' | 'obstacle'>>;
}

export function projectsOf(capture: Capture): Projects {
  const objects = objectsOf(capture);
  const paths = new Map<string, string>();
  const outcomes: Projects['outcomes'] = new Map();
  for (const launch of objects.launches.values()) {
    const { leftOut, process } = capture.calls[launch.call]!;
    if (leftOut) continue;
    try {
      const text = printProject(projectOf(objects, launch));
      const name = `${process ? `p${process + 1}-` : ''}${launch.number}-${launch.kernel.name.replace(/\W/g, '_').slice(0, 100)}`;
      outcomes.set(launch.call, { project: keptIn(paths, text, () => `launches/${name}${PROJECT_ENDING}`) });
    } catch (thrown) {
      if (!(thrown instanceof Obstacle || thrown instanceof Failure)) throw thrown;
      outcomes.set(launch.call, { obstacle: thrown.message });
    }
  }
  return { texts: new Map([...paths].map(([text, path]) => [path, text])), outcomes };
}
