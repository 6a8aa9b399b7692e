/** A profile by line in words and tables, which the terminal, the window and the report all show. */
import { showCount, showRate, showShare } from '../profile/figures.js';
import type { CountedPass, Counting, LineRow, Listing, MemoryUse, SourceLine } from '../profile/lines.js';
import type { TextTable } from '../profile/tables.js';
import { MEMORY_MODELS } from './memory-models.js';
import { keyOf } from './rows.js';

const UNITS = { global: ['sector', 'sectors'], local: ['pass', 'passes'], constant: ['address', 'addresses'] };

const showPerRequest = (value: number): string => `${Number(value.toFixed(value < 10 ? 2 : 1))}`;

export function showUse({ space, access, atomic, perRequest, leastPerRequest }: MemoryUse): string {
  const [taken, least] = [showPerRequest(perRequest), showPerRequest(leastPerRequest)];
  return `${atomic ? 'atomic' : access} ${taken} ${UNITS[space][taken === '1' ? 0 : 1]}${taken === least ? '' : ` (least ${least})`}`;
}

/** Like accesses are told once. */
export function showMemory({ memory, imageAccesses }: LineRow): string {
  const texts = memory.map(showUse);
  const counted = [...new Set(texts)].map((text) => {
    const count = texts.filter((each) => each === text).length;
    return count > 1 ? `${count}× ${text}` : text;
  });
  return [...counted, ...(imageAccesses ? ['image'] : [])].join(', ');
}

const SHORT_UNITS = { global: 'sect', local: 'pass', constant: 'addr' };

/** For a narrow margin: in each space, the read and the write that are furthest from their least, as in `4/32 sect`. */
export function showWorstUses({ memory, imageAccesses }: LineRow): string {
  const waste = ({ perRequest, leastPerRequest }: MemoryUse) => perRequest / leastPerRequest;
  const ranked = memory.toSorted((a, b) => waste(b) - waste(a) || b.perRequest - a.perRequest);
  const texts = Object.entries(SHORT_UNITS).flatMap(([space, unit]) => {
    const figures = ['read', 'write']
      .flatMap((access) => ranked.find((use) => use.space === space && use.access === access) ?? [])
      .map(({ perRequest }) => Number(perRequest.toFixed(perRequest < 10 ? 1 : 0)));
    return figures.length ? `${[...new Set(figures)].join('/')} ${unit}` : [];
  });
  return [...texts, ...(imageAccesses ? ['image'] : [])].join(', ');
}

/** All that is known of a line, one fact under another. */
export function showDetails({ executions, activeLanes, operations, cost, memory, imageAccesses }: LineRow): string {
  const whole = (count: number) => count.toLocaleString('en');
  return [
    `${whole(executions)} executions${activeLanes === undefined ? '' : `, with ${showShare(activeLanes)} of the lanes active`}`,
    `${whole(operations)} operations; about ${showShare(cost)} of the pass's cost`,
    ...memory.map((use) => `${use.text}: ${use.space} ${showUse(use)} for each of ${whole(use.requests)} requests`),
    ...(imageAccesses ? [`${whole(imageAccesses)} accesses to images`] : []),
  ].join('\n');
}

export const FIGURE_HEAD = ['Cost', 'Executions', 'Lanes', 'Operations', 'Each request'];

export function figuresOf(row: LineRow | undefined): string[] {
  if (!row) return FIGURE_HEAD.map(() => '');
  const { cost, executions, activeLanes, operations } = row;
  return [
    cost ? showShare(Math.max(cost, 0.001)) : '',
    showCount(executions),
    activeLanes === undefined ? '' : showShare(activeLanes),
    operations ? showCount(operations) : '',
    showMemory(row),
  ];
}

export interface AnnotatedLine extends SourceLine {
  row?: LineRow;
  /** Its file's name, where that is another than the line before has, and the pass has several. */
  heading?: string;
}

export function annotated({ name, source }: CountedPass, lines: LineRow[]): AnnotatedLine[] {
  const rows = new Map(lines.filter(({ pass }) => pass === name).map((row) => [keyOf(row), row]));
  const hasSeveral = source.some(({ file }) => file !== source[0]!.file);
  return source.map((line, i) => ({
    ...line,
    row: rows.get(keyOf(line)),
    heading:
      hasSeveral && (!i || line.file !== source[i - 1]!.file)
        ? (line.file?.split(/[\\/]/).at(-1) ?? 'The kernel')
        : undefined,
  }));
}

const SOURCE_WIDTH = 56;

/** The lines that have figures, with their text cut short. */
export function linesTable(pass: CountedPass, lines: LineRow[]): TextTable {
  const rows = annotated(pass, lines).flatMap(({ line, text, row, heading }) => {
    const code = text.trim().length > SOURCE_WIDTH ? `${text.trim().slice(0, SOURCE_WIDTH - 1)}…` : text.trim();
    return [...(heading ? [['', `${heading}:`]] : []), ...(row ? [[`${line}`, code, ...figuresOf(row)]] : [])];
  });
  return { head: ['Line', 'Source', ...FIGURE_HEAD], rows, words: [1, 6] };
}

export function showRoofline(
  { operations, bytes, gigaOperationsPerSecond, bound, shareOfRoof }: CountedPass,
  { peaks }: Counting,
): string {
  const roof =
    bound === 'compute'
      ? `${showRate(peaks.gigaOperationsPerSecond)} Gop/s`
      : `${showRate(peaks.gigabytesPerSecond)} GB/s`;
  const excess =
    shareOfRoof < 1.1
      ? ''
      : bound === 'compute'
        ? ' The compiler must have removed or merged some.'
        : ' A cache must hold some of its bytes.';
  const intensity = bytes ? `, ${showRate(operations / bytes)} for each byte` : '';
  return `${showCount(operations)} operations${intensity}, at ${showRate(gigaOperationsPerSecond)} Gop/s: ${showShare(shareOfRoof)} of the ${bound} roof of ${roof}.${excess}`;
}

export function showCounting({ model, passes }: Counting): string {
  const { vendor, lanes, sectorBytes, banks } = MEMORY_MODELS[model];
  const [sampled, all] = passes.reduce(([a, b], { sampledWarps, warps }) => [a + sampledWarps, b + warps], [0, 0]);
  const sample = sampled < all ? ` Lanes and memory are from ${showCount(sampled)} of ${showCount(all)} warps.` : '';
  return `Counted from addresses under ${vendor}'s model (${lanes} lanes, ${sectorBytes}-byte sectors, ${banks} banks). These are not hardware counters.${sample}`;
}

export const NO_LISTING = "This driver does not show its compiler's output. Install Clang to see LLVM IR.";

export const showListing = ({ language, origin, instructions }: Listing): string =>
  `${language} by ${origin}\n${instructions.map(({ line, text }) => `${`${line ?? ''}`.padStart(5)}  ${text}\n`).join('')}`;
