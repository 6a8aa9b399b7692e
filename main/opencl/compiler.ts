/** The one way from a source as people write it to kernels on a device, for the host and for library users alike. */
import { LRUCache } from 'lru-cache';
import { hasErrors } from '../../common/findings/finding.js';
import { keptIn } from '../../common/maps.js';
import type { Measurements, StructType } from '../../common/plan/layout.js';
import type { CType, LanguageVersion } from '../../common/source/facts.js';
import { readSource, type Source } from '../../common/source/read.js';
import { Build, textOf, type BuildRequest, type Reading } from './build.js';
import { CompilerMacros, showsMistake } from './compiler-macros.js';
import type { Context } from './context.js';
import { Executable } from './executable.js';
import { askMacros, measureStructs } from './probes.js';
import { Headers } from '../files/source-files.js';

export interface SourceRequest extends BuildRequest {
  file?: string | undefined;
  /** Absolute. */
  includeFolders: string[];
}

/** Stands around each piece of work for the driver's compiler, and so around nothing that was cached. */
export type Timed = <T>(work: () => Promise<T>) => Promise<T>;

const CAPACITY = 64;
const untimed: Timed = (work) => work();

/** What leaves a cache is not disposed of, since it may be in use. It goes with the garbage collector. */
export class Compiler {
  readonly #executables = new LRUCache<string, Promise<Executable>>({ max: CAPACITY });
  readonly #macros = new LRUCache<string, CompilerMacros>({ max: CAPACITY });
  readonly #recent = new LRUCache<string, Reading>({ max: CAPACITY });
  /** Finds every source that someone still holds, so that a pipeline of any length is built only once. */
  readonly #sources = new Map<string, WeakRef<Source>>();
  readonly #readings = new WeakMap<Source, Reading>();
  readonly #collected = new FinalizationRegistry<string>((key) => {
    if (!this.#sources.get(key)?.deref()) this.#sources.delete(key);
  });
  readonly #builds = new WeakMap<Reading, Build>();
  readonly #layouts = new WeakMap<StructType, Measurements>();

  constructor(private readonly context: Context) {
    context.dependents.push(this);
  }

  /** Gives the same object until a header changes, or an assumption proves wrong. */
  async read(request: SourceRequest, timed = untimed): Promise<Reading> {
    const { text, file, defines, includeFolders, options } = request;
    const key = JSON.stringify([file, defines, includeFolders, options]) + text;
    const source = this.#sources.get(key)?.deref();
    let reading = source && this.#readings.get(source);
    if (!reading?.headers.areCurrent || !reading.assumptionsHold()) {
      reading = await this.#readAs('CL1.2', request, timed);
      this.#sources.set(key, new WeakRef(reading.source));
      this.#readings.set(reading.source, reading);
      this.#collected.register(reading.source, key);
    }
    this.#recent.set(key, reading);
    return reading;
  }

  /** Its source is the one to go by, since the build may prove a reading's assumptions wrong. A refusal is kept too. */
  async build(request: SourceRequest, timed = untimed): Promise<Build> {
    const reading = await this.read(request, timed);
    const known = this.#builds.get(reading);
    if (known) return known;
    const { source, check } = reading;
    const { options } = reading.request;
    const text = textOf(reading.request);
    const executable = hasErrors(source.findings) ? undefined : await this.#compile(check + text, options, timed);
    const isInDoubt = check && (!executable || showsMistake(executable.log));
    if (isInDoubt && (await this.#ask(source, options, timed))) {
      this.#readings.delete(source);
      return this.build(request, timed);
    }
    const build = new Build(reading, executable);
    this.#builds.set(reading, build);
    return build;
  }

  /** For a text that needs no reading, such as a rewritten kernel. */
  buildText(request: BuildRequest, timed = untimed): Promise<Executable> {
    return this.#compile(textOf(request), request.options, timed);
  }

  /** The layouts of the named structs among a build's types, by their names. */
  async measure({ reading }: Build, types: CType[], timed = untimed): Promise<Map<string, Measurements>> {
    const named = types.filter((type): type is StructType => type.kind === 'struct' && !!type.spelling);
    const unknown = named.filter((type) => !this.#layouts.has(type));
    if (unknown.length) {
      const build = (probe: string) => this.#probe(textOf(reading.request) + probe, reading.request.options);
      const measured = await timed(() => measureStructs(unknown, build));
      for (const type of unknown) this.#layouts.set(type, measured.get(type.spelling!)!);
    }
    return new Map(named.map((type) => [type.spelling!, this.#layouts.get(type)!]));
  }

  [Symbol.dispose](): void {
    for (const building of this.#executables.values())
      building.then((executable) => executable.dispose()).catch(() => undefined);
    for (const cache of [this.#executables, this.#recent, this.#sources]) cache.clear();
  }

  /** Drivers differ in the standard that they assume, so it is always stated: the oldest that the source can have. */
  async #readAs(version: LanguageVersion, request: SourceRequest, timed: Timed): Promise<Reading> {
    const { text, file, defines } = request;
    const isStated = request.options.some((option) => option.startsWith('-cl-std='));
    const options = isStated ? request.options : [`-cl-std=${version}`, ...request.options];
    const macros = this.#macrosUnder(options);
    const headers = new Headers(file, request.includeFolders);
    for (;;) {
      const source = readSource({ text, file, defines, predefined: macros.values, readInclude: headers.find });
      const assumed = { check: macros.checkOf(source), assumptionsHold: macros.watch(source) };
      if (macros.areUnknownTo(source) && (await this.#ask(source, options, timed))) continue;
      if (isStated || version !== 'CL1.2' || source.languageVersion === version)
        return { source, headers, ...assumed, request: { text: source.driverText, defines, options } };
      const isThree = this.context.device.info.version.startsWith('OpenCL 3');
      return this.#readAs(isThree ? 'CL3.0' : source.languageVersion, request, timed);
    }
  }

  #macrosUnder(options: string[]): CompilerMacros {
    return keptIn(this.#macros, options.join(' '), () => new CompilerMacros(this.context.device.info, options));
  }

  /** Asks for all that a source assumes, and tells whether the compiler has answered. */
  async #ask(source: Source, options: string[], timed: Timed): Promise<boolean> {
    const macros = this.#macrosUnder(options);
    const names = macros.assumedBy(source);
    const values = names.length ? await timed(() => askMacros(names, (text) => this.#probe(text, options))) : [];
    if (values) macros.learn(names, values);
    return !!values;
  }

  /** The user's `-Werror` must not trip over generated code. */
  #probe(text: string, options: string[]): Promise<Executable> {
    return this.#compile(text, [...options, '-w'], untimed);
  }

  #compile(text: string, options: string[], timed: Timed): Promise<Executable> {
    const key = `${options.join(' ')}\n${text}`;
    return keptIn(this.#executables, key, () => {
      const building = timed(() => Executable.build(this.context, text, options.join(' ')));
      building.catch(() => this.#executables.delete(key));
      return building;
    });
  }
}

const compilers = new WeakMap<Context, Compiler>();

export function compilerOf(context: Context): Compiler {
  context.assertAlive();
  return keptIn(compilers, context, () => new Compiler(context));
}
