/** Has a run's sources read and built under the build's deadline, and counts the time. */
import { resolve } from 'node:path';
import { parseBuildOptions } from '../../../common/bindings/build-options.js';
import type { Measurements } from '../../../common/plan/layout.js';
import type { Stage } from '../../../common/run/host-protocol.js';
import type { PassRequest } from '../../../common/run/request.js';
import type { KernelFacts } from '../../../common/source/facts.js';
import type { Source } from '../../../common/source/read.js';
import type { Build, BuildRequest } from '../../opencl/build.js';
import { compilerOf, type Compiler, type Timed } from '../../opencl/compiler.js';
import type { Executable } from '../../opencl/executable.js';
import type { Context } from '../../opencl/index.js';
import { specialisingOf } from './specialising.js';

/** A step's source, which can be built with any definitions. */
export interface StepSource {
  /** The request's definitions, with those among its build options. */
  stated: Record<string, string>;
  /** Read with those alone, which is enough to find its passes and their `// @param` lines. */
  first: Source;
  /** From the `// @meanwhile` lines of its passes so far whose own builds were not ready. */
  standIns: Map<string, string>;
  /** Whether a run that is in a hurry would have to wait for this build. It is then made in the background. */
  mustWaitFor(defines: Record<string, string>, pass: string): boolean;
  /** Gives nothing if the build has shown `first` to be misread. That is then put right. */
  build(defines: Record<string, string>): Promise<Build | undefined>;
}

const structsIn = ({ parameters }: KernelFacts) =>
  parameters.map(({ type }) => (type.kind === 'pointer' ? type.target : type)).filter(({ kind }) => kind === 'struct');

export class Builder {
  buildMs = 0;
  private readonly compiler: Compiler;

  constructor(
    private readonly context: Context,
    /** What include folders start from. */
    private readonly folder: string,
    private readonly enter: (stage: Stage) => void,
    private readonly isHurried: boolean,
  ) {
    this.compiler = compilerOf(context);
  }

  async open({
    source: text,
    file,
    buildOptions = '',
    includeFolders = [],
    defines,
    bindings,
  }: PassRequest): Promise<StepSource> {
    const { compiler, timed } = this;
    const parsed = parseBuildOptions(buildOptions);
    const folders = [...includeFolders, ...parsed.includeFolders].map((each) => resolve(this.folder, each));
    const stated = { ...parsed.defines, ...defines };
    const request = { text, file, defines: stated, includeFolders: folders, options: parsed.others };
    let first = await compiler.read(request, timed);
    // Most passes of a source share their definitions, and its headers are then looked at once for all.
    const builds = new Map<string, Build>();
    return {
      stated,
      standIns: new Map(),
      mustWaitFor: (defines, pass) =>
        this.isHurried && !specialisingOf(this.context).isReady(pass, { ...request, defines }, bindings),
      get first() {
        return first.source;
      },
      async build(defines) {
        const key = JSON.stringify(defines);
        const known = builds.get(key);
        const build = known?.reading.assumptionsHold() ? known : await compiler.build({ ...request, defines }, timed);
        builds.set(key, build);
        if (first.assumptionsHold()) return build;
        first = await compiler.read(request, timed);
        return undefined;
      },
    };
  }

  build(request: BuildRequest): Promise<Executable> {
    return this.compiler.buildText(request, this.timed);
  }

  /** Each measuring builds the whole source again, so one serves all of its passes. */
  structsOf(kernel: KernelFacts, build: Build): Promise<Map<string, Measurements>> {
    const { annotations, kernels } = build.reading.source;
    const own = structsIn(kernel);
    const isShared = own.length > 0 && annotations.some(({ name }) => name === 'pass');
    return this.compiler.measure(build, isShared ? kernels.flatMap(structsIn) : own, this.timed);
  }

  private readonly timed: Timed = async (work) => {
    const started = performance.now();
    this.enter('building');
    const done = await work();
    this.buildMs += performance.now() - started;
    this.enter('preparing');
    return done;
  };
}
