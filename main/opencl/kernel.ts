import { fail } from '../../common/findings/failure.js';
import type { Rounding } from '../../common/run/request.js';
import { addon, type Handle } from './addon.js';
import { asNumber, asSizes } from './answers.js';
import { convert, spanOf, type Argument } from './arguments.js';
import type { EventTimes } from './batcher.js';
import type { Context } from './context.js';
import type { DriverError } from './errors.js';
import { checkArgumentCount, refuseArgument, type RawArgument } from './launch.js';
import { parametersOf, type ParameterInfo } from './parameters.js';
import type { Queue } from './queue.js';
import { Resource } from './resource.js';
import { explainLocalSize, roundedRange } from './rounding.js';
import { signatureOf, type SignatureEntry, type SourceFacts } from './signature.js';

export interface RunOptions {
  /** By default the kernel's `reqd_work_group_size`, or else the driver's choice. */
  local?: readonly number[];
  offset?: readonly number[];
  /**
   * `exact`, the default, leaves the global size alone, and `local` rounds it up to the local size. `opencv` does
   * the same or, without a local size, rounds up to 64, 256 × 8 or 8 × 4 × 4.
   */
  round?: Rounding;
  /** The context's own by default. */
  queue?: Queue;
}

const QUERY = { size: 0x11b0, compiledSize: 0x11b1, localBytes: 0x11b2, multiple: 0x11b3, privateBytes: 0x11b4 };

/** A kernel with its arguments, which are checked and copied as they are set and stay until they are set again. */
export class Kernel extends Resource {
  readonly parameters: readonly ParameterInfo[];
  /** The most work-items that a work-group of this kernel can have. */
  readonly workGroupSize: number;
  /** A work-group's size should be a multiple of this. */
  readonly preferredWorkGroupSizeMultiple: number;
  /** Its `reqd_work_group_size`, if it has one. */
  readonly compileWorkGroupSize: readonly number[] | undefined;
  /** What the kernel itself declares, without its `local` arguments. */
  readonly localMemoryBytes: number;
  /** For each work-item. */
  readonly privateMemoryBytes: number;
  /** @internal */
  readonly signature: readonly SignatureEntry[];
  #values: (RawArgument | undefined)[];

  /** @internal */
  constructor(
    handle: Handle,
    readonly context: Context,
    readonly name: string,
    facts: SourceFacts,
  ) {
    super('kernel', handle);
    // Asked now, because the answers change once arguments have been set.
    const ask = (query: number) => addon().workGroupInfo(handle, context.device.handle, query);
    const compiled = asSizes(ask(QUERY.compiledSize));
    this.workGroupSize = asNumber(ask(QUERY.size));
    this.preferredWorkGroupSizeMultiple = asNumber(ask(QUERY.multiple));
    this.compileWorkGroupSize = compiled[0] ? compiled : undefined;
    this.localMemoryBytes = asNumber(ask(QUERY.localBytes));
    this.privateMemoryBytes = asNumber(ask(QUERY.privateBytes));
    this.parameters = parametersOf(handle);
    this.signature = signatureOf(name, this.parameters, facts);
    this.#values = this.parameters.map(() => undefined);
  }

  /** Sets every argument, in order. */
  setArgs(...args: Argument[]): this {
    this.assertAlive();
    const values: RawArgument[] = [];
    let given = 0;
    for (const argument of args) {
      if (given < this.parameters.length) values.push(...convert(this, given, argument));
      given += spanOf(argument);
    }
    checkArgumentCount(this, given);
    this.#values = values;
    return this;
  }

  /** Sets one argument by its index or name, and returns the next index: a matrix fills several parameters. */
  set(parameter: number | string, argument: Argument): number {
    return this.#setIn(this.#values, parameter, argument);
  }

  /** Sets some or all arguments by name. If one is refused, none is changed. */
  setNamed(args: Record<string, Argument>): this {
    const values = [...this.#values];
    for (const [name, argument] of Object.entries(args)) this.#setIn(values, name, argument);
    this.#values = values;
    return this;
  }

  /** Enqueues the kernel at once, and resolves to its times when it has ended. */
  run(global: number | readonly number[], options: RunOptions = {}): Promise<EventTimes> {
    // An async function's frame and promise, kept for each of thousands of queued launches, would double their cost.
    try {
      const { local, offset, round = 'exact', queue = this.context.queue } = options;
      this.assertAlive();
      const unset = this.#values.indexOf(undefined);
      if (unset >= 0)
        refuseArgument(this, this.parameters[unset]!, 'has not been set', 'Set every argument before the run.');
      const range = roundedRange(
        this,
        { global: typeof global === 'number' ? [global] : global, local, offset },
        round,
      );
      const explain = range.local && ((error: DriverError) => explainLocalSize(this, range, error));
      return queue.record(this, this.#values as RawArgument[], range, explain);
    } catch (refusal) {
      return Promise.reject(refusal as Error);
    }
  }

  /** Runs a single work-item. */
  runTask(queue?: Queue): Promise<EventTimes> {
    return this.run(1, { local: [1], queue });
  }

  /** Runs as ICL's `apply` does: a size of 0 means fewer dimensions, and nothing is rounded. */
  apply(width: number, height = 0, depth = 0, localWidth = 0, localHeight = 0, localDepth = 0): Promise<EventTimes> {
    const global = [width, height, depth].slice(0, depth ? 3 : height ? 2 : 1);
    const local = [localWidth, localHeight || 1, localDepth || 1].slice(0, global.length);
    return this.run(global, localWidth ? { local } : {});
  }

  #setIn(values: (RawArgument | undefined)[], parameter: number | string, argument: Argument): number {
    this.assertAlive();
    const index =
      typeof parameter === 'number' ? parameter : this.parameters.findIndex(({ name }) => name === parameter);
    if (!this.parameters[index]) {
      fail('driver-refused-argument', {
        message: `${this.name} has no parameter ${JSON.stringify(parameter)}.`,
        fix: `Use a name or an index from 0: ${this.parameters.map(({ name }) => name).join(', ') || 'it has none'}.`,
      });
    }
    const converted = convert(this, index, argument);
    values.splice(index, converted.length, ...converted);
    return index + converted.length;
  }
}
