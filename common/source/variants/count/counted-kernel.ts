import { fail } from '../../../findings/failure.js';
import type { Reach } from '../../analysis/reach.js';
import { parsedKernel, type Source } from '../../read.js';
import { Checks } from '../checks.js';
import { restrictPrintf } from '../limit-printf.js';
import { Blocks, counting, type Block, type CountedEvent } from './blocks.js';
import { closing, CUT, opening, PARAMETERS, runtime, type Warping } from './counters.js';

/** Each work-item has a counter for each. */
const MOST_BLOCKS = 4096;

/**
 * A variant of a kernel that computes the same, and is launched twice. First it counts how often each block runs, how
 * many events each warp has, and the work in each cell of the launch. Then the warps that are given a reel record their
 * events and addresses. It has the same name, and takes `PARAMETERS` after its own.
 */
export interface CountedKernel {
  /** Preprocessed already: build it with the source's options, but without `-D`. */
  text: string;
  reach: Reach;
  blocks: Block[];
  events: CountedEvent[];
}

const workOf = ({ arithmetic, accesses, images }: Block): number =>
  arithmetic.reduce((sum, { operations }) => sum + operations, accesses.length + images.length);

/** `local` is the size that it must be able to run with, though it needs more registers than the kernel. */
export function countKernel(source: Source, name: string, warping: Warping, local?: readonly number[]): CountedKernel {
  const checks = new Checks(parsedKernel(source, name));
  const { reach, rewriter } = checks;
  const { kernel } = reach;
  for (const node of kernel.nodes) {
    if (node.kind !== 'return') continue;
    rewriter.replace(node.first, '');
    rewriter.wrap(node, '{ ', ' goto ks_end; }');
  }
  const { all: blocks, events } = new Blocks(checks);
  const leave = events.push({ owner: kernel }) - 1;
  if (blocks.length > MOST_BLOCKS || events.length > CUT) {
    fail('source-too-complex', {
      message: `${name} has ${blocks.length} stretches between branches and ${events.length - blocks.length} accesses and calls, which is more than can be counted.`,
      fix: 'Profile it without lines, or write repeated macros as loops.',
      ...reach.place(kernel),
    });
  }
  restrictPrintf(rewriter);
  rewriter.threadState(PARAMETERS, `${opening(warping)}\n${counting(blocks[0]!)};`);
  for (const [event, { call }] of events.entries())
    if (call) rewriter.replace(call.last, `${call.operands.length ? ', ' : ''}ks_note(ks, ${event}, 0, 0))`);
  rewriter.replace(kernel.last, `ks_end:\n${closing(blocks.map(workOf), leave)}\n}`);
  if (local && !kernel.requiredLocalSize && kernel.kernelAt !== undefined)
    rewriter.append(
      kernel.kernelAt,
      `__attribute__((reqd_work_group_size(${[...local, 1, 1].slice(0, 3).join(', ')})))`,
    );
  return { text: runtime(blocks.length) + checks.deviceFunctions + rewriter.toString(), reach, blocks, events };
}
