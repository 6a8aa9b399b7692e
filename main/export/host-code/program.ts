/** Writes a recording as the files of a program: a function for each pass, and a `main` that joins them. */
import type { SourceId } from '../../../common/bindings/formula.js';
import { keptIn } from '../../../common/maps.js';
import type { Layout } from '../../../common/plan/layout.js';
import { memoryOf, type Memory } from '../../../common/plan/plan.js';
import { describeMemory } from '../../../common/plan/table.js';
import {
  keyOfSource,
  type Recast,
  type RecordedPass,
  type Recording,
  type Resource,
} from '../../../common/recording.js';
import { encodeSource } from '../../../common/source/encoding.js';
import type { Dialect, Held } from './dialect.js';
import { fieldsOf, inputFile, savedAs } from './layouts.js';
import { writeLoop, type Main } from './loop.js';
import { FileNames, Names, remark } from './names.js';
import { fromBuffer, inPlanes, made } from './memory.js';
import { PassWriter, type Surroundings } from './pass.js';
import { SUPPORT_NAMES } from './runtime.js';
import type { Setting } from './variables.js';

export interface HostProgram {
  /** By their paths in the folder, with `/` in them. */
  files: Map<string, string | Uint8Array>;
  /** The files that it writes when it runs. */
  outputs: { name: string; file: string }[];
}

export const RUN_SCRIPT = 'run.sh';

export class ProgramWriter implements Surroundings, Main {
  readonly names: Names;
  private readonly files: HostProgram['files'] = new Map();
  private readonly fileNames = new FileNames();
  private readonly inputNames = new FileNames();
  readonly locals: Names;
  /** Structs, conversions and kernel files, by what they hold. */
  private readonly made = new Map<string, string>();
  readonly held = new Map<Resource, Held>();
  /** What holds each slice of a volume, or of a gathered table. */
  readonly lists = new Map<Resource, Held>();
  private readonly chosen = new Map<string, Setting>();
  private readonly numbers = new Map<Setting, string>();
  private readonly definitions: string[][] = [];
  private readonly settings: string[] = [];
  readonly body: string[] = [];

  constructor(
    private readonly recording: Recording,
    readonly dialect: Dialect,
  ) {
    this.names = new Names((name) => SUPPORT_NAMES.has(name));
    this.locals = this.names.enter();
  }

  write(): HostProgram {
    const { passes, results, skipped, deviceName } = this.recording;
    const { dialect, definitions, settings, body, files } = this;
    for (const [index, pass] of passes.entries()) {
      if (pass.loop === undefined) this.call(pass);
      else if (pass.loop !== passes[index - 1]?.loop)
        writeLoop(
          this,
          passes.filter(({ loop }) => loop === pass.loop),
        );
    }
    body.push('');
    const outputs = results.map(({ name, resource, recast }) => {
      const file = this.fileNames.claim(name, '.npy');
      const { format, depth, sliceRows } = resource.memory;
      const saved = savedAs(resource.memory, recast?.to ?? format, name.split('.').at(-1)!);
      const array = this.downloaded(resource, recast);
      const slices = depth ? dialect.sizeOf(this.resource(resource), 'depth') : undefined;
      body.push(
        ...dialect.save(file, sliceRows ? `numbered(${array}, ${this.listOf(resource).name})` : array, saved, slices),
      );
      return { name, file };
    });
    body.push(
      ...dialect.release([...this.held.values()]),
      ...dialect.slices.release([...this.lists.values()].map(({ name }) => name)),
    );

    const code = dialect.program({ definitions, settings, body, deviceName }).join('\n');
    const support = dialect.support(code);
    const commands = dialect.commands(support);
    const opening = [
      `Exported by Kernelscope. To run it in its folder: sh ${RUN_SCRIPT} [part of a device's name]`,
      'It reads the arrays in input/, which may be replaced by ones of another size, and writes its outputs as .npy.',
      `It was planned for ${remark(deviceName)}.`,
      ...skipped.map((name) => `The pass ${remark(name)} is left out: it was off, or its condition did not hold.`),
    ];
    files.set(dialect.files.main, `${opening.map((line) => dialect.comment(line)).join('\n')}\n${code}\n`);
    files.set(dialect.files.support, support);
    files.set(RUN_SCRIPT, ['#!/bin/sh', 'set -e', 'cd "$(dirname "$0")"', ...commands, ''].join('\n'));
    return { files, outputs };
  }

  call(pass: RecordedPass): void {
    if (pass.plan.slices) this.slicedPass(pass);
    else this.pass(pass);
  }

  settingOf(step: number, setting: Setting): string {
    return this.setting(this.shared(step, setting));
  }

  holderOf(source: SourceId): Resource | undefined {
    return this.recording.holders.get(keyOfSource(source));
  }

  shared(step: number, setting: Setting): Setting {
    const key = `${step} ${setting.name} ${typeof setting.value} ${setting.value}`;
    return keptIn(this.chosen, key, () => setting);
  }

  struct(layout: Layout): string {
    return this.once(layout, () => {
      const wanted = (layout.kind === 'struct' && layout.name) || 'Element';
      // The system's own types are all in capitals or all in lower case.
      const words = wanted.replace(/_t$/, '').replace(/(?:^|_)+(.)/g, (_, first: string) => first.toUpperCase());
      const name = this.names.claim(/[a-z]/.test(words) ? words : `${words}Struct`);
      this.definitions.push(this.dialect.struct(name, fieldsOf(layout), layout.size));
      return name;
    });
  }

  sourceFile({ name, text }: RecordedPass['source']): string {
    return this.once(text, () => {
      const file = this.fileNames.claim(name.replace(/\.cl$/i, ''), '.cl');
      this.files.set(file, encodeSource(text));
      return file;
    });
  }

  private once(contents: unknown, make: () => string): string {
    return keptIn(this.made, JSON.stringify(contents), make);
  }

  private pass(pass: RecordedPass): void {
    const name = this.names.claim(`run_${pass.name}`);
    const { lines, takes } = new PassWriter(pass, this).write(name);
    const operands = takes.map((each) => ('memory' in each ? this.resource(each) : this.setting(each)));
    const outputs = [...pass.outputs.values()].map((resource) => this.hold(resource));
    this.definitions.push(lines);
    this.body.push(...this.dialect.passCall(name, operands, outputs));
  }

  /** Its function is written for a plane, and `main` calls that for each slice. */
  private slicedPass(pass: RecordedPass): void {
    const { dialect, body, locals } = this;
    const { slices } = dialect;
    const parts = new Map<Resource, Resource>();
    const partOf = (whole: Resource): Resource => {
      const { depth, sliceRows } = whole.memory;
      if ((depth ?? sliceRows) && !parts.has(whole))
        parts.set(whole, { kind: 'output', name: whole.name, memory: this.sliceMemory(whole) });
      return parts.get(whole) ?? whole;
    };
    const holderOf = (source: SourceId) => {
      const holder = this.holderOf(source);
      return holder && partOf(holder);
    };
    const name = this.names.claim(`run_${pass.name}`);
    const starts = new Map([...pass.starts].map(([argument, start]) => [argument, partOf(start)]));
    const { lines, takes } = new PassWriter({ ...pass, starts }, this, holderOf).write(name);
    const z = locals.claim('z');
    let count = `${pass.plan.slices}`;
    const operands = takes.map((each) => {
      if (!('memory' in each)) return this.setting(each);
      const [whole] = [...parts].find(([, part]) => part === each) ?? [];
      if (!whole) return this.resource(each);
      count = slices.count(this.listOf(whole).name);
      return slices.at(this.listOf(whole).name, z);
    });
    const outputs = [...pass.outputs].map(([argument, resource]) => {
      const { memory } = memoryOf(pass.plan, argument)!;
      const list = { name: locals.claim(`${resource.name}_slices`), memory };
      this.lists.set(resource, list);
      body.push(slices.declare(list, { count }));
      return { list, slice: { name: locals.claim(`${resource.name}_slice`), memory } };
    });
    const call = dialect.passCall(
      name,
      operands,
      outputs.map(({ slice }) => slice),
    );
    this.definitions.push(lines);
    const adding = outputs.map(({ list, slice }) => slices.add(list.name, z, slice.name));
    body.push(...dialect.counting(z, count, [...call, ...adding]));
  }

  /** The slices of a pass that ran on each are as it made them, and any others are buffers. */
  private sliceMemory(whole: Resource): Memory {
    const { depth, image, imageType, ...plane } = whole.memory;
    return this.lists.get(whole)?.memory ?? plane;
  }

  private listOf(whole: Resource): Held {
    const known = this.lists.get(whole);
    if (known) return known;
    const text = this.dialect.call('slices_of', this.resource(whole));
    const list = { name: this.locals.claim(`${whole.name}_slices`), memory: this.sliceMemory(whole) };
    this.body.push(this.dialect.slices.declare(list, { text }));
    this.lists.set(whole, list);
    return list;
  }

  private hold(resource: Resource): Held {
    const held = { name: this.locals.claim(resource.name), memory: resource.memory };
    this.held.set(resource, held);
    return held;
  }

  resource(resource: Resource): string {
    const known = this.held.get(resource);
    if (known) return known.name;
    const text = this.contentsOf(resource);
    const held = this.hold(resource);
    this.body.push(this.dialect.declare(held, text));
    return held.name;
  }

  /** An output that is not held yet has been made slice by slice. */
  private contentsOf(resource: Resource): string {
    const { dialect } = this;
    const { name, memory } = resource;
    const uploaded = (array: string, slices?: string) =>
      made(dialect, 'upload', memory, inPlanes('to', memory, array), slices);
    if (resource.kind === 'output')
      return dialect.call('joined', this.listOf(resource).name, memory.sliceRows ? '1' : '0');
    if (resource.kind === 'converted')
      return uploaded(
        this.downloaded(resource.from, resource.recast),
        dialect.sizeOf(this.resource(resource.from), 'depth'),
      );
    const path = `input/${this.inputNames.claim(name, '.npy')}`;
    this.files.set(path, inputFile(memory, resource.bytes));
    this.body.push(dialect.comment(remark(`${resource.binding}, as the kernel takes it: ${describeMemory(memory)}`)));
    return memory.depth
      ? fromBuffer(dialect, memory, dialect.loadVolume(path, memory))
      : uploaded(dialect.load(path, memory));
  }

  private downloaded(resource: Resource, recast: Recast | undefined): string {
    const array = inPlanes('from', resource.memory, this.dialect.call('download', this.resource(resource)));
    if (!recast) return array;
    const convert = this.once(recast, () => {
      const [from, to] = [recast.from, recast.to].map(({ order, sample }) => `${order ?? 'samples'}_${sample}`);
      const name = this.names.claim(from === to ? `repack_${from!}` : `convert_${from!}_to_${to!}`);
      this.definitions.push(this.dialect.recast(name, recast));
      return name;
    });
    return `${convert}(${array})`;
  }

  private setting(setting: Setting): string {
    const { dialect } = this;
    const { type, value, written } = setting;
    const known = this.numbers.get(setting);
    if (known) return known;
    const name = this.locals.claim(setting.name);
    this.numbers.set(setting, name);
    const isPlain = !written || Number(written.replace(/f$/, '')) === Number(value);
    const line = dialect.declare({ name, type }, dialect.notation.literal(setting));
    this.settings.push(isPlain ? line : `${line}  ${dialect.comment(remark(written))}`);
    return name;
  }
}
