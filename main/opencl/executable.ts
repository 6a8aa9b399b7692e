import { fail } from '../../common/findings/failure.js';
import { keptIn } from '../../common/maps.js';
import { encodeSource } from '../../common/source/encoding.js';
import { addon, type Handle } from './addon.js';
import { asInSource, asText } from './answers.js';
import { isPocl } from './choose-device.js';
import type { Context } from './context.js';
import { BuildError, DriverError } from './errors.js';
import { Kernel } from './kernel.js';
import { countPoclBuild } from './pocl-cache.js';
import { Resource } from './resource.js';
import type { SourceFacts } from './signature.js';

/** What a driver made of one text and its options: kernels, or a refusal. */
export class Executable extends Resource {
  readonly #kernels = new Map<string, Kernel>();

  private constructor(
    handle: Handle,
    readonly context: Context,
    private readonly driverNames: readonly string[],
    /** The compiler's own words. */
    readonly log: string,
    readonly refusal?: BuildError,
  ) {
    super('program', handle);
  }

  /** A text that does not compile is no reason to reject. */
  static async build(context: Context, text: string, options: string): Promise<Executable> {
    // Drivers take an empty source for a missing one.
    const handle = addon().createProgram(context.handle, encodeSource(text || '\n'));
    const log = () => asText(addon().buildLog(handle, context.device.handle));
    const building = addon().buildProgram(handle, `-cl-kernel-arg-info ${options}`.trim());
    try {
      const [names] = await Promise.all([building, isPocl(context.device.info) && countPoclBuild()]);
      return new Executable(handle, context, asText(names).split(';').filter(Boolean), log());
    } catch (error) {
      if (error instanceof DriverError && error.findings[0]?.code === 'driver-build-failed')
        return new Executable(handle, context, [], log(), new BuildError(error.status, log()));
      addon().release(handle);
      throw error;
    }
  }

  get kernelNames(): readonly string[] {
    return this.driverNames.map(asInSource);
  }

  /** In the driver's own format, which for NVIDIA's is PTX. */
  binary(): Promise<Uint8Array> {
    return addon().programBinary(this.handle);
  }

  /** The same program, to be disposed of separately. */
  share(): Executable {
    if (this.refusal) throw this.refusal;
    return new Executable(addon().share(this.handle), this.context, this.driverNames, this.log);
  }

  createKernel(name: string, facts: SourceFacts = { kernels: [], structs: new Map() }): Kernel {
    if (this.refusal) throw this.refusal;
    const driverName = this.driverNames[this.kernelNames.indexOf(name)];
    if (!driverName) {
      fail('driver-kernel-missing', {
        message: `The program has no kernel "${name}". Its kernels are: ${this.kernelNames.join(', ') || 'none'}.`,
        fix: 'Use one of those names, or declare the function with `kernel void`.',
      });
    }
    return new Kernel(addon().createKernel(this.handle, driverName), this.context, name, facts);
  }

  /** The same object each time, for `Queue.launch`, which sets all arguments anew. */
  kernel(name: string): Kernel {
    return keptIn(this.#kernels, name, () => this.createKernel(name));
  }

  override dispose(): void {
    for (const kernel of this.#kernels.values()) kernel.dispose();
    super.dispose();
  }
}
