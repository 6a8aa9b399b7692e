/** From the counts of blocks and the sample of warps to figures for each line of the source. */
import { keptIn } from '../maps.js';
import type { LinePlace, LineRow, MemoryUse, SourceLine } from '../profile/lines.js';
import { sum } from '../profile/statistics.js';
import type { Access } from '../source/analysis/accesses.js';
import type { Arithmetic } from '../source/analysis/operations.js';
import type { ImageUse, Reach } from '../source/analysis/reach.js';
import type { Source } from '../source/read.js';
import { tokenAt, type Expression, type Node } from '../source/syntax/tree.js';
import type { Block } from '../source/variants/count/blocks.js';
import type { CountedKernel } from '../source/variants/count/counted-kernel.js';
import { atomicityOf, type Tally } from './sample.js';

/** In operations of a whole warp: a sector, a pass over the banks or an atomic's turn; and a request of an image. */
export const COSTS = { transaction: 4, image: 16 };

export interface Counts {
  kernel: CountedKernel;
  runs: number[];
  tallies: (Tally | undefined)[];
}

/** A line with the syntax behind its figures. Costs are in operations of a whole warp. */
export interface CountedLine extends LinePlace {
  reach: Reach;
  executions: number;
  /** The runs of its blocks by work-items and by warps, as far as the sample has them. */
  together: { lanes: number; warps: number };
  arithmetic: (Arithmetic & { node: Expression; runs: number; cost: number })[];
  accesses: { access: Access; use: MemoryUse; turns: number; cost: number; examples: Tally['examples'] }[];
  images: { image: ImageUse; runs: number; cost: number }[];
}

export const keyOf = ({ file = '', line }: Partial<LinePlace>): string => `${line} ${file}`;

export const costOfLine = ({ arithmetic, accesses, images }: CountedLine): number =>
  sum([...arithmetic, ...accesses, ...images].map(({ cost }) => cost));

function usualStride({ strides }: Tally): number | undefined {
  const all = sum([...strides.values()]);
  return [...strides].find(([, count]) => count > all / 2)?.[0];
}

function usesOf(
  { access, space }: Block['accesses'][number],
  tally: Tally,
  runs: number,
  reach: Reach,
): CountedLine['accesses'] {
  const atomic = atomicityOf(access);
  const use = {
    space,
    atomic,
    text: reach.quote(access.node),
    requests: Math.max(1, Math.round((runs * tally.requests) / tally.lanes)),
    perRequest: tally.taken / tally.requests,
    leastPerRequest: tally.least / tally.requests,
    stride: usualStride(tally),
    bytes: runs * tally.bytes,
  };
  const turns = tally.turns / tally.requests;
  const cost = use.requests * COSTS.transaction * Math.max(use.perRequest, turns);
  const ways = access.mode !== 'update' ? [access.mode] : atomic ? (['write'] as const) : (['read', 'write'] as const);
  return ways.map((way) => ({ access, use: { ...use, access: way }, turns, cost, examples: tally.examples }));
}

/** An operator counts where it stands, which in a statement of several lines is not where its left operand starts. */
const anchorOf = (node: Node): number =>
  node.kind === 'binary' || node.kind === 'assign' ? node.left.last + 1 : node.first;

function linesOfKernel({ kernel: { blocks, reach }, runs: allRuns, tallies }: Counts, lanes: number): CountedLine[] {
  const lines = new Map<string, CountedLine>();
  for (const block of blocks) {
    const [runs, tally] = [allRuns[block.index]!, tallies[block.event]];
    const warps = runs * (tally ? tally.requests / tally.lanes : 1 / lanes);
    const met = new Set<CountedLine>();
    const lineAt = (first: number): CountedLine => {
      const { column, ...place } = reach.place({ first });
      const line = keptIn(lines, keyOf(place), () => ({
        ...place,
        reach,
        executions: 0,
        together: { lanes: 0, warps: 0 },
        arithmetic: [],
        accesses: [],
        images: [],
      }));
      met.add(line);
      return line;
    };
    for (const { first } of block.pieces) lineAt(first);
    for (const each of block.arithmetic)
      lineAt(anchorOf(each.node)).arithmetic.push({ ...each, runs, cost: warps * each.operations });
    for (const image of block.images) lineAt(image.call.first).images.push({ image, runs, cost: warps * COSTS.image });
    for (const each of block.accesses) {
      const [line, own] = [lineAt(each.access.node.first), tallies[each.event]];
      if (own && runs) line.accesses.push(...usesOf(each, own, runs, reach));
    }
    for (const line of met) {
      line.executions = Math.max(line.executions, runs);
      if (tally) line.together = { lanes: line.together.lanes + runs, warps: line.together.warps + warps };
    }
  }
  return [...lines.values()];
}

/** The slices of a volume may each have a kernel of their own, built with other definitions. */
export function linesOf(counts: Counts[], lanes: number): CountedLine[] {
  const lines = new Map<string, CountedLine>();
  for (const line of counts.flatMap((each) => linesOfKernel(each, lanes))) {
    const known = keptIn(lines, keyOf(line), () => line);
    if (known === line) continue;
    known.executions += line.executions;
    known.together.lanes += line.together.lanes;
    known.together.warps += line.together.warps;
    known.arithmetic.push(...line.arithmetic);
    known.accesses.push(...line.accesses);
    known.images.push(...line.images);
  }
  return [...lines.values()].sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || a.line - b.line);
}

export const operationsOf = (arithmetic: CountedLine['arithmetic']): number =>
  sum(arithmetic.map(({ runs, operations }) => runs * operations));

export const activeLanesOf = ({ together }: CountedLine, lanes: number): number | undefined =>
  together.warps ? together.lanes / together.warps / lanes : undefined;

export function rowsOf(lines: CountedLine[], pass: string, lanes: number): LineRow[] {
  const whole = sum(lines.map(costOfLine)) || 1;
  return lines.map((each) => ({
    pass,
    file: each.file,
    line: each.line,
    executions: each.executions,
    activeLanes: activeLanesOf(each, lanes),
    operations: operationsOf(each.arithmetic),
    cost: costOfLine(each) / whole,
    memory: each.accesses.map(({ use }) => use),
    imageAccesses: sum(each.images.map(({ runs }) => runs)) || undefined,
  }));
}

/** The text of the functions that a kernel reaches, in the order in which the compiler meets them. */
export function sourceLinesOf({ syntax: { files } }: Source, { unit, functions }: Reach): SourceLine[] {
  const texts = new Map(files.map(({ file, text }) => [file, text.split(/\r\n?|\n/)]));
  const lines = new Map<string, SourceLine>();
  for (const { first, last } of functions.toSorted((a, b) => a.first - b.first)) {
    let before = tokenAt(unit, first);
    for (const token of unit.tokens.slice(first, last + 1)) {
      const { file, endLine } = token;
      for (let line = before.file === file ? Math.min(before.line, token.line) : token.line; line <= endLine; line++)
        lines.set(keyOf({ file, line }), { file, line, text: texts.get(file)?.[line - 1] ?? '' });
      before = token;
    }
  }
  return [...lines.values()];
}
