/** Says so where a kernel goes through its picture in a way that no layout of that picture fits. */
import { warning, type Finding } from '../../findings/finding.js';
import { isGlobalId, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import {
  equal,
  larger,
  minus,
  numberOf,
  ratio,
  symbolsOf,
  times,
  type Polynomial,
} from '../../source/indexing/polynomial.js';
import { axesOf } from './axes.js';
import type { Extents } from './extents.js';
import { fixedRow, type Question } from './reading.js';
import { AREA, HEIGHT, leading, printSize, WIDTH } from './sizes.js';

const LAYOUTS = ['input(grey)', 'input(rgb)', 'input(rgba)', 'input(rgb, planar)', 'input(packed)'];

/** What is amiss with the rows that the kernel steps by. `extents` are those that would cover the picture. */
export function doubtRows(
  { picture }: Question,
  reads: IndexedAccess[],
  pixel: Polynomial,
  extents: Extents,
): string | undefined {
  const isPointwise = reads.every(
    (each) => equal(each.offset, reads[0]!.offset) && axesOf(each).every(({ name }) => isGlobalId(name)),
  );
  for (const read of reads) {
    const fixed = fixedRow(read);
    if (fixed) return `takes its rows to be ${fixed.row / fixed.column} pixels long, and they have ${picture?.width}`;
    const ids = axesOf(read).filter(({ name }) => isGlobalId(name));
    for (const { name, step, bound } of ids.length > 1 ? ids : []) {
      if (ratio(step, HEIGHT) && picture?.width !== picture?.height && !isPointwise)
        return 'steps from row to row by its height, as if it were stored column by column';
      const margin = ratio(leading(step), WIDTH) && numberOf(minus(step, leading(step)));
      if (margin && margin > (numberOf(pixel) ?? 1))
        return `takes its rows to be ${printSize(step)} values long, with a margin`;
      const extent = extents.get(name);
      const reach = bound && extent && ratio(leading(bound), extent);
      const whole = times(AREA, pixel);
      const end = read.last && leading(read.last);
      const isPast =
        end && !equal(end, whole) && larger(end, whole) === end && !symbolsOf(end).some((each) => /^[$&#]/.test(each));
      if (reach && reach > 1 && isPast) return 'takes it to be larger than the width and height that it is given';
    }
  }
  return undefined;
}

export function unclearLayout({ kernel }: Question, name: string, doubt: string, line: number): Finding {
  return warning('layout-unclear', {
    message: `${kernel.name} indexes ${name} in a way that no layout of the picture fits: it ${doubt}.`,
    fix: `Say what ${name} holds: ${LAYOUTS.join(', ')}, or file("data.npy") for data that is laid out already. Bind the sizes too, if they are not the picture's.`,
    argument: name,
    line,
    remedy: {
      label: `Give ${name} the picture's own channels`,
      kind: 'bind',
      argument: name,
      binding: 'input(packed)',
    },
  });
}
