/** Reads and builds a run's sources, under the build's deadline, and counts the time. */
import { resolve } from 'node:path';
import { parseBuildOptions } from '../../../common/bindings/build-options.js';
import type { Measurements } from '../../../common/plan/layout.js';
import type { Stage } from '../../../common/run/host-protocol.js';
import type { PassRequest } from '../../../common/run/request.js';
import type { KernelFacts } from '../../../common/source/facts.js';
import type { Source } from '../../../common/source/read.js';
import type { Context } from '../../opencl/index.js';
import { Programs, type Build, type BuildRequest } from '../build/programs.js';
import { sourceOf } from '../build/sources.js';
import { measureStructs } from '../build/structs.js';

export type { Build, BuildRequest };

/** A step's source, which can be read with any definitions. */
export interface StepSource {
  /** The request's definitions, with those among its build options. */
  stated: Record<string, string>;
  /** Read with those alone, which is enough to find its passes and their `// @param` lines. */
  first: Source;
  read(defines: Record<string, string>): { source: Source; build: BuildRequest };
}

const programs = new WeakMap<Context, Programs>();
const layouts = new WeakMap<KernelFacts, Map<string, Measurements>>();

export class Builder {
  buildMs = 0;
  readonly programs: Programs;

  constructor(
    private readonly context: Context,
    /** What include folders start from. */
    private readonly folder: string,
    private readonly enter: (stage: Stage) => void,
  ) {
    this.programs = programs.get(context) ?? new Programs(context);
    programs.set(context, this.programs);
  }

  open(request: PassRequest): StepSource {
    const options = parseBuildOptions(request.buildOptions ?? '');
    const includeFolders = [...(request.includeFolders ?? []), ...options.includeFolders].map((each) =>
      resolve(this.folder, each),
    );
    const device = this.context.device.info;
    const read = (defines: Record<string, string>) => {
      const source = sourceOf({ text: request.source, file: request.file, defines, includeFolders, device });
      const { driverText: text, languageVersion } = source;
      return { source, build: { text, defines, languageVersion, options: options.others } };
    };
    const stated = { ...options.defines, ...request.defines };
    return { stated, first: read(stated).source, read };
  }

  async build(request: BuildRequest): Promise<Build> {
    let started: number | undefined;
    const build = await this.programs.build(request, () => {
      started = performance.now();
      this.enter('building');
    });
    if (started !== undefined) {
      this.buildMs += performance.now() - started;
      this.enter('preparing');
    }
    return build;
  }

  async structsOf(kernel: KernelFacts, build: BuildRequest): Promise<Map<string, Measurements>> {
    const structs =
      layouts.get(kernel) ??
      (await measureStructs(this.context, kernel, (text) => this.build({ ...build, text: build.text + text })));
    layouts.set(kernel, structs);
    return structs;
  }
}
