import type { SamplerSettings } from '../facts.js';
import { parsedKernel, type Source } from '../read.js';
import { callWatches, watchFunction } from './access-watch.js';
import { Checks } from './checks.js';
import { watchCopies } from './copy-checks.js';
import { checkImages } from './image-checks.js';
import { restrictPrintf } from './limit-printf.js';
import { APART_ON_POCL, FIRST_RECORD, OPENING, RECORD, runtime, type Region, type Site } from './log.js';
import { checkLoops, loopsWithBarrier } from './loop-checks.js';
import { MemoryChecks } from './memory-checks.js';
import { checkVectorOffsets } from './position-checks.js';
import { EXCHANGE_WORDS, watchReductions } from './reduction-checks.js';
import { checkVectorTests } from './truth-checks.js';
import { checkValues } from './value-checks.js';

/**
 * A variant of a kernel that reports its own faults. It has the same name, and after its own parameters it takes:
 *
 * 1. the log: a global buffer of `logBytes`, filled with 0;
 * 2. the flags: a global buffer of one `uint` for each work-item of the launch, row by row, filled with 0;
 * 3. for each of `sizedParameters`, the size in bytes of what is bound to it, as a `ulong`.
 *
 * Launch it as the kernel itself, and hand the log to `faultsIn`. It uses up to 128 bytes more of local memory.
 */
export interface InstrumentedKernel {
  /** Preprocessed already: build it with the source's options, but without `-D`. */
  text: string;
  logBytes: number;
  /** The kernel's pointer parameters, local ones too, in their order. */
  sizedParameters: string[];
  sites: Site[];
  regions: Region[];
}

/**
 * `samplers` has the settings bound to the kernel's sampler parameters, by name; reads through others go unchecked.
 * Throws a Failure if a function that the kernel reaches could not be parsed.
 */
export function instrumentKernel(
  source: Source,
  kernelName: string,
  samplers: Record<string, SamplerSettings> = {},
): InstrumentedKernel {
  const checks = new Checks(parsedKernel(source, kernelName));
  const reductions = watchReductions(checks);
  const watches = [...reductions, ...watchCopies(checks)];
  // An access has to be wrapped as an object before it is wrapped as a value.
  const memory = new MemoryChecks(checks, watches.length ? callWatches : undefined);
  checkImages(checks, samplers);
  checkValues(checks);
  checkVectorTests(checks);
  checkVectorOffsets(checks);
  checkLoops(checks);
  restrictPrintf(checks.rewriter);

  const { rewriter, sites, reach } = checks;
  const { regions } = memory;
  const sized = reach.kernel.parameters.filter(({ type }) => type.kind === 'pointer');
  const sizes = sized.map(({ parameter }) => `ulong ks_bytes_${parameter?.index}`);
  rewriter.threadState(
    ['global uint *ks_log', 'global uint *ks_flags', ...sizes],
    [OPENING, ...checks.opening].join('\n'),
  );
  const recordsEnd = FIRST_RECORD + sites.length * RECORD.words;
  return {
    text: [
      `#define KS_EXCHANGES ${recordsEnd}\n`,
      loopsWithBarrier(reach).length ? APART_ON_POCL : '',
      runtime(regions.length, watches.map(({ members }) => members).join(' ')),
      watchFunction(watches, memory.guarded),
      checks.deviceFunctions,
      rewriter.toString(),
      memory.startFunction,
    ].join(''),
    logBytes: 4 * (recordsEnd + reductions.length * EXCHANGE_WORDS),
    sizedParameters: sized.map(({ name }) => name),
    sites,
    regions,
  };
}
