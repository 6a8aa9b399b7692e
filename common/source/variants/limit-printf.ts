import { parsedKernel, type Source } from '../read.js';
import { Rewriter } from './rewriter.js';

/** Lets only the work-item with these global ids print, or none. The operands keep their effects in all. */
export function restrictPrintf(rewriter: Rewriter, workItem?: readonly number[]): void {
  const isChosen = workItem?.map((id, dimension) => `get_global_id(${dimension}) == ${id}`).join(' && ') ?? '0';
  for (const { first, operands } of rewriter.reach.callsOf('printf')) {
    const values = operands.slice(1);
    // OpenCL C has no variadic macros, so there is one for each number of operands.
    const name = `ks_print${values.length}`;
    const all = ['format', ...values.map((_, index) => `v${index}`)].join(', ');
    const effects = values.map((_, index) => `(void)v${index}, `).join('');
    rewriter.macros.add(`#define ${name}(${all}) (${isChosen} ? printf(${all}) : (${effects}0))\n`);
    rewriter.replace(first, name);
    for (const value of values) rewriter.wrap(value, '(', ')');
  }
}

/**
 * The text of a variant, with the same parameters, in which only one work-item prints, or none. It is preprocessed already:
 * build it with the source's options, but without `-D`.
 */
export function limitPrintf(source: Source, kernelName: string, workItem?: readonly number[]): string {
  const rewriter = new Rewriter(parsedKernel(source, kernelName));
  restrictPrintf(rewriter, workItem);
  return rewriter.toString();
}
