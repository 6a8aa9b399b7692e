/** What the passes of one recording share: pictures, earlier outputs and settings, each made once. */
import { pixelBytes } from '../../../common/plan/buffer-format.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import type { Conversion, Memory, MemoryArgument, PictureSource } from '../../../common/plan/plan.js';
import type { Given, Resource } from '../../../common/run/recording.js';
import { crop } from '../pixels/crop.js';
import { columnsOf } from '../pixels/from-device.js';
import { toDevice } from '../pixels/to-device.js';
import type { Inputs } from '../prepare/inputs.js';
import { nameOfOutput } from '../../../common/ids.js';
import { laneOf, recastBetween } from './recast.js';

type Setting = Extract<Given, { kind: 'setting' }>;

const keyOf = ({ ref, region }: PictureSource): string =>
  ref.kind === 'earlier' ? nameOfOutput(ref) : JSON.stringify([ref, region]);

export class Resources {
  /** The first resource that holds each picture or output, in whatever format. */
  private readonly holders = new Map<string, Resource>();
  private readonly pictures = new Map<string, Resource>();
  private readonly settings = new Map<string, Setting>();

  constructor(private readonly inputs: Inputs | undefined) {}

  addOutput(name: string, memory: Memory, sameAs?: Resource): Resource {
    const resource = sameAs ?? { kind: 'output', name, memory };
    this.holders.set(name, resource);
    return resource;
  }

  find(source: PictureSource): Resource | undefined {
    return this.holders.get(keyOf(source));
  }

  isSame(a: PictureSource, b: PictureSource): boolean {
    return keyOf(a) === keyOf(b);
  }

  /** The picture as this argument takes it. */
  async picture(argument: MemoryArgument, source: PictureSource, conversion: Conversion): Promise<Resource> {
    const { name, memory, binding } = argument;
    const key = JSON.stringify([keyOf(source), memory.format, memory.image, conversion]);
    let resource = this.pictures.get(key);
    if (resource) return resource;
    const from = source.made && this.find(source);
    if (from) {
      const recast = recastBetween(from.memory.format, memory.format, conversion);
      resource = { kind: 'converted', name: `${from.name}_${memory.format.sample}`, memory, from, recast };
    } else {
      const { picture } = await this.inputs!.picture(source.ref);
      const bytes = toDevice(crop(picture, source.region), memory.format, conversion, name);
      resource = { kind: 'file', name, memory, bytes, binding };
    }
    this.pictures.set(key, resource);
    if (!this.find(source)) this.holders.set(keyOf(source), resource);
    return resource;
  }

  /** Passes of one step that have a setting of the same name and value share it. */
  setting(step: number, setting: Omit<Setting, 'kind'>): Setting {
    const key = `${step} ${setting.name} ${typeof setting.value} ${setting.value}`;
    const known = this.settings.get(key) ?? { kind: 'setting', ...setting };
    this.settings.set(key, known);
    return known;
  }

  /** A table's index counts rows, and a picture's counts samples. */
  element(source: PictureSource, index: number, member: string | undefined) {
    const of = this.find(source)!;
    const { format, dimensions } = of.memory;
    if (dimensions === 2) {
      const lane = Math.floor(index / format.channels) * format.stride + laneOf(format, index % format.channels);
      return { of, offset: lane * sampleBytes(format.sample), sample: format.sample };
    }
    const columns = columnsOf(of.memory, of.name.split('.').at(-1)!);
    const { offset, sample } = columns.find(({ name }) => name === member) ?? columns[0]!;
    return { of, offset: index * pixelBytes(format) + offset, sample };
  }
}
