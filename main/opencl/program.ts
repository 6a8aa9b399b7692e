import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkDefinition, parseBuildOptions } from '../../common/bindings/build-options.js';
import { fail, Failure } from '../../common/findings/failure.js';
import type { DeviceSelector } from './choose-device.js';
import { compilerOf, type Timed } from './compiler.js';
import { Context } from './context.js';
import type { Device } from './device.js';
import { Executable } from './executable.js';
import type { Kernel } from './kernel.js';
import type { SourceFacts } from './signature.js';
import { readFromDisk } from '../files/source-files.js';

export interface ProgramOptions {
  /** A context, a program whose context and memory to share, or a device. By default the best device. */
  on?: Context | Program | Device | DeviceSelector;
  /** `-D` definitions. */
  defines?: Record<string, string | number>;
  /** Where `#include` looks after the source's own folder, and before the library's. */
  includeFolders?: string[];
  /** Compiler options as one text, which may hold `-D` and `-I` too. */
  options?: string;
}

export class Program implements Disposable {
  readonly context: Context;
  readonly kernelNames: readonly string[];
  /** The compiler's warnings, in its own words. */
  readonly log: string;
  readonly #executable: Executable;
  readonly #facts: SourceFacts | undefined;

  private constructor(
    executable: Executable,
    /** It came from the context's cache, without a build. */
    readonly cached = false,
    facts?: SourceFacts,
  ) {
    this.#executable = executable.share();
    this.#facts = facts;
    this.context = executable.context;
    this.kernelNames = executable.kernelNames;
    this.log = executable.log;
  }

  /** Builds OpenCL C, or takes it from the context's cache. Rejects with a BuildError if it does not compile. */
  static fromSource(source: string, options: ProgramOptions = {}): Promise<Program> {
    return Program.#compile(source, undefined, options);
  }

  static async fromFile(path: string | URL, options: ProgramOptions = {}): Promise<Program> {
    const read = readFromDisk(path instanceof URL ? fileURLToPath(path) : resolve(path));
    const { file } = read;
    if ('text' in read) return Program.#compile(read.text, file, options);
    fail('file-unreadable', { file, message: `Cannot read ${file}: ${read.problem}.`, fix: 'Name a source in UTF-8.' });
  }

  static async #compile(text: string, file: string | undefined, given: ProgramOptions): Promise<Program> {
    const { on } = given;
    const { defines, includeFolders, others: options } = parseBuildOptions(given.options ?? '');
    for (const [name, value] of Object.entries(given.defines ?? {})) defines[name] = String(value);
    for (const [name, value] of Object.entries(defines)) checkDefinition(name, value);
    const folders = [...(file ? [] : ['.']), ...(given.includeFolders ?? []), ...includeFolders];
    const request = { text, file, defines, options, includeFolders: folders.map((folder) => resolve(folder)) };

    const compiler = compilerOf(
      on instanceof Context ? on : on instanceof Program ? on.context : await Context.shared(on),
    );
    let cached = true;
    const noted: Timed = (work) => {
      cached = false;
      return work();
    };
    const build = await compiler.build(request, noted);
    if (!build.executable) throw new Failure(build.findings);
    if (build.executable.refusal) throw build.executable.refusal;
    const { kernels } = build.source;
    const types = kernels.flatMap(({ parameters }) => parameters.map(({ type }) => type));
    const structs = await compiler.measure(build, types);
    return new Program(build.executable, cached, { kernels, structs });
  }

  /**
   * Hands the driver exactly this text and these options, with `-cl-kernel-arg-info`. There is no cache, and
   * a parameter whose type is a typedef, enum or struct takes only bytes.
   */
  static async build(context: Context, source: string, options = ''): Promise<Program> {
    using executable = await Executable.build(context, source, options);
    return new Program(executable);
  }

  /** Each kernel object keeps its own arguments, and goes on working after the program's disposal. */
  createKernel(name: string): Kernel {
    return this.#executable.createKernel(name, this.#facts);
  }

  get disposed(): boolean {
    return this.#executable.disposed;
  }

  dispose(): void {
    this.#executable.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
