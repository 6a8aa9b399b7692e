/** Advice that names a line and what to change in it. */
import { note, type Finding } from '../findings/finding.js';
import { MEMORY_BOUND } from '../profile/advice.js';
import { showCount, showShare } from '../profile/figures.js';
import type { MemoryUse } from '../profile/lines.js';
import type { PassProfile } from '../profile/profile.js';
import { sum } from '../profile/statistics.js';
import { product, showSizes } from '../sizes.js';
import { uniformityOf } from '../source/analysis/uniform.js';
import { ancestors, bare, bracketed, type Expression } from '../source/syntax/tree.js';
import { bytesOf, spell } from '../source/syntax/types.js';
import { isWasteful, WORD_BYTES, type MemoryModel } from './memory-models.js';
import { bestPadding } from './padding.js';
import type { Demand, RooflinePoint } from './roofline.js';
import { activeLanesOf, costOfLine, keyOf, operationsOf, type CountedLine } from './rows.js';

export interface LineEvidence {
  lines: CountedLine[];
  demands: Demand[];
  point: RooflinePoint;
  timed: PassProfile;
  model: MemoryModel;
}

/** `saves` is the cost that the change is about. */
type Advice = { finding: Finding; saves: number };
type Rule = (line: CountedLine, evidence: LineEvidence) => Advice | undefined;
type CountedAccess = CountedLine['accesses'][number];

/** Advice about a smaller share of the pass is not worth the reader's while. */
const LEAST_SHARE = 0.08;
const MOST_ADVICE = 5;
const REREAD = 8;

const figure = (value: number): string => `${Number(value.toFixed(1))}`;
const lineOf = ({ file, line }: CountedLine) => ({ file, line });
const costliest = <T extends { cost: number }>(all: T[]): T | undefined => all.toSorted((a, b) => b.cost - a.cost)[0];

/** A rule about the costliest of a line's wasteful accesses to an address space. */
const ofWaste =
  (
    space: MemoryUse['space'],
    word: (worst: CountedAccess, line: CountedLine, evidence: LineEvidence) => Finding,
  ): Rule =>
  (line, evidence) => {
    const all = line.accesses.filter(({ use }) => use.space === space && !use.atomic && isWasteful(use));
    const worst = costliest(all);
    const saves = sum(all.map(({ cost, use }) => cost * (1 - use.leastPerRequest / use.perRequest)));
    return worst && { finding: { ...word(worst, line, evidence), ...line.reach.place(worst.access.node) }, saves };
  };

function wideningFix({ timed: { local } }: LineEvidence, lanes: number): string | undefined {
  if (!local || local[0]! >= lanes) return undefined;
  return `A work-group of ${showSizes(local)} spreads a warp over several rows. Make it ${lanes} wide, as in // @local ${lanes}, ${Math.max(1, Math.floor(product(local) / lanes))}.`;
}

function coalescingFix({ use: { stride }, access }: CountedAccess, evidence: LineEvidence): string {
  const [distance, size] = [Math.abs(stride ?? 0), bytesOf(access.type) ?? WORD_BYTES];
  if (stride === undefined)
    return 'The addresses depend on the data. Copy a small table into local memory first, or read a picture as an image, whose cache serves neighbours in 2-D.';
  const widening = distance <= size && wideningFix(evidence, evidence.model.lanes);
  if (widening) return widening;
  if (distance <= 16 * size)
    return 'Take the elements that one work-item needs with one vloadN or vstoreN, or give neighbouring work-items neighbouring elements and let each step by the global size.';
  const others = evidence.lines
    .flatMap(({ accesses }) => accesses)
    .filter(({ use }) => use.space === 'global' && use.stride !== 0);
  return others.every(({ use }) => isWasteful(use))
    ? 'Let get_global_id(0) run along a row, so that neighbouring work-items take neighbouring elements: swap the two ids, or give each work-item a column.'
    : 'Other accesses run along rows, so swapping the ids only moves the cost. Pass a square tile through local memory: read it by rows, wait at a barrier, and write it by rows with the local ids swapped.';
}

const uncoalesced = ofWaste('global', (worst, _, evidence) => {
  const { text, access, perRequest, leastPerRequest, stride } = worst.use;
  const apart =
    stride && Math.abs(stride) > (bytesOf(worst.access.type) ?? 0)
      ? `: neighbouring work-items are ${Math.abs(stride)} bytes apart`
      : '';
  return note('access-uncoalesced', {
    message: `Each ${access} of ${text} takes ${figure(perRequest)} sectors under ${evidence.model.vendor}'s model, where ${figure(leastPerRequest)} would hold its bytes${apart}.`,
    fix: coalescingFix(worst, evidence),
  });
});

/** A shorter stride through a flat array is no row, but every second or fourth element. */
const SHORTEST_ROW = 8;

function bankFix({ reach }: CountedLine, worst: CountedAccess, evidence: LineEvidence): string {
  const { access, use } = worst;
  if (use.stride === undefined)
    return 'The addresses depend on the data. Keep a copy of a small table for every few lanes, or compute its values instead.';
  const [root] = reach.origins(access.address).roots;
  const lengths: number[] = [];
  let element = root?.type.kind === 'pointer' ? root.type.target : (root?.type ?? access.type);
  for (; element.kind === 'array'; element = element.element) lengths.push(element.length ?? 0);
  const [distance, elementBytes] = [Math.abs(use.stride), bytesOf(element) ?? WORD_BYTES];
  const hasRows = lengths.length > 1;
  const length = hasRows ? lengths.at(-1)! : distance / elementBytes;
  const all = evidence.lines
    .filter((line) => line.reach === reach)
    .flatMap(({ accesses }) => accesses)
    .filter((each) => root && reach.origins(each.access.address).roots.has(root));
  const isPaddable = hasRows || (Number.isInteger(length) && length >= SHORTEST_ROW);
  const padding = isPaddable && bestPadding(worst, all, { length, elementBytes }, evidence.model);
  if (root && padding) {
    const padded = length + padding.elements;
    const sizes = [...lengths.slice(0, -1), padded].map((each) => `[${each}]`).join('');
    const change = hasRows
      ? `declare ${spell(element)} ${root.name}${sizes} on line ${reach.place({ first: root.at }).line}`
      : `index ${root.name} by rows of ${padded} in place of ${length}, and enlarge it to match`;
    return `Pad its rows, so that a column runs over more banks: ${change}. That leaves ${figure(padding.passes)}.`;
  }
  return (
    (distance <= (bytesOf(access.type) ?? elementBytes) && wideningFix(evidence, evidence.model.banks)) ||
    `Neighbouring work-items are ${distance} bytes apart. Give them neighbouring elements: in a reduction, halve the distance between partners, and for structs keep an array of each member.`
  );
}

const bankConflicts = ofWaste('local', (worst, line, evidence) => {
  const { model } = evidence;
  const { text, access, perRequest, leastPerRequest } = worst.use;
  return note('bank-conflicts', {
    message: `Each ${access} of ${text} takes ${figure(perRequest)} passes over ${model.vendor}'s ${model.banks} banks, where ${figure(leastPerRequest)} would do.`,
    fix: bankFix(line, worst, evidence),
  });
});

const scatteredConstants = ofWaste('constant', ({ use }) =>
  note('constant-reads-scattered', {
    message: `The lanes of a warp read ${use.text} at ${figure(use.perRequest)} different addresses, and constant memory serves one at a time.`,
  }),
);

const collidingAtomics: Rule = (line) => {
  const worst = costliest(line.accesses.filter(({ turns }) => turns >= 4));
  if (!worst) return undefined;
  const finding = note('atomics-collide', {
    message: `${figure(worst.turns)} lanes of a warp meet at one address in ${worst.use.text}, and take turns.`,
    fix:
      worst.use.space === 'global'
        ? 'Gather in private or local memory first, and let one work-item of each group add the result to global memory.'
        : 'Gather several pixels in a private variable first, or keep a copy of the counters for every few lanes.',
    ...line.reach.place(worst.access.node),
  });
  return { finding, saves: worst.cost * (1 - 1 / worst.turns) };
};

/** The outermost loop around a line whose own condition has as few lanes: they have left it, and took no other branch. */
function loopLeftEarly(line: CountedLine, { lines, model }: LineEvidence, active: number): CountedLine | undefined {
  const node = line.arithmetic[0]?.node ?? line.accesses[0]?.access.node;
  return (node ? ancestors(node) : [])
    .flatMap((loop) =>
      loop.kind === 'loop' && loop.condition && !uniformityOf(loop.condition, line.reach)
        ? line.reach.place(loop.condition)
        : [],
    )
    .flatMap((place) => lines.filter((each) => keyOf(each) === keyOf(place)))
    .findLast((head) => (activeLanesOf(head, model.lanes) ?? 1) < 1.2 * active);
}

const idleLanes: Rule = (line, evidence) => {
  const { model, lines, timed } = evidence;
  const active = activeLanesOf(line, model.lanes) ?? 1;
  const fullest = Math.max(...lines.map((each) => activeLanesOf(each, model.lanes) ?? 0));
  if (active > 0.6 * fullest || product(timed.global) < model.lanes) return undefined;
  const saves = costOfLine(line) * (1 - active);
  const head = loopLeftEarly(line, evidence, active);
  if (head) {
    const finding = note('lanes-diverge', {
      message: `On average only ${showShare(activeLanesOf(head, model.lanes)!)} of a warp's ${model.lanes} lanes are still in this loop, and the others wait for the one with most rounds.`,
      fix: 'Give a warp work of like length: a narrow work-group such as // @local 8, 8 keeps its pixels close together. Or limit the rounds, and finish the few pixels that need more in a pass of their own.',
      ...lineOf(head),
    });
    return { finding, saves };
  }
  const finding = note('lanes-diverge', {
    message: `Only ${showShare(active)} of a warp's ${model.lanes} lanes run this line together, and the others wait.`,
    fix: 'Let neighbouring work-items take the same way: branch on ranges of ids and not on their remainders, compute what both ways share only once, or gather the pixels that need the work into a list for a pass of its own.',
    ...lineOf(line),
  });
  return { finding, saves };
};

const rereading: Rule = (line, { demands, timed }) => {
  const reads = demands.filter(({ access, names }) => access === 'read' && names.length === 1);
  const largest = Math.max(...timed.traffic.map(({ readBytes }) => readBytes));
  const { argument } = timed.traffic.find(({ readBytes }) => readBytes === largest) ?? {};
  const own = reads.filter(({ names }) => names[0] === argument);
  const times = sum(own.map(({ bytes }) => bytes)) / largest / timed.launches;
  if (!(times >= REREAD) || own.toSorted((a, b) => b.bytes - a.bytes)[0]?.line !== line) return undefined;
  const finding = note('input-reread', {
    message: `Each element of ${argument} is read ${figure(times)} times, most of all here.`,
    fix: 'If the filter is separable, make it a pass along rows and one along columns. Otherwise let each work-item compute several neighbouring pixels from the same reads, or load a tile into local memory once.',
    ...lineOf(line),
  });
  const readers = [...new Set(own.map((each) => each.line))];
  return {
    finding,
    saves: sum(readers.flatMap(({ accesses, images }) => [...accesses, ...images].map(({ cost }) => cost))) / 2,
  };
};

const NATIVE = /^(cos|exp|exp2|exp10|log|log2|log10|powr|rsqrt|sin|sqrt|tan)$/;

function cheaperThan(node: Expression, { reach }: CountedLine): string {
  const uniformity = uniformityOf(node, reach);
  const power = node.kind === 'call' && /^pow[nr]?$/.test(node.name) ? Number(node.operands[1]?.value) : NaN;
  if ([2, 3, 4].includes(power))
    return `Multiply instead: ${Array(power).fill('v').join(' * ')}, with the first operand in v.`;
  if (power === 0.5) return 'Use sqrt.';
  if (uniformity)
    return `Its value is the same for every work-item. Work it out once, and pass it as ${uniformity === 'by round' ? 'a constant table' : 'an argument'}.`;
  const { parent } = bracketed(node);
  if (
    node.kind === 'call' &&
    /^(sqrt|length|distance|hypot)$/.test(node.name) &&
    parent?.kind === 'binary' &&
    /^[<>]=?$/.test(parent.operator)
  )
    return 'It is only compared, so leave out the root, and square the other side.';
  if (node.kind === 'call') {
    const name = node.name === 'pow' ? 'powr' : node.name;
    const native = NATIVE.test(name)
      ? `Use native_${name} where a few digits less will do${node.name === 'pow' ? ' and the base is never negative' : ''}`
      : 'Use a polynomial that is as exact as you need';
    return `${native}, or look it up in a table if the operand takes few values. Tune tries -cl-fast-relaxed-math, and says how far it moves the output.`;
  }
  if (node.kind !== 'binary' && node.kind !== 'assign') return '';
  const [divisor, sameness] = [reach.quote(node.right), uniformityOf(node.right, reach)];
  if (/^(half|float|double)/.test(spell(node.type)))
    return sameness
      ? `Multiply by 1.0f / ${node.right === bare(node.right) ? `(${divisor})` : divisor}, worked out ${sameness === 'fixed' ? 'once' : 'beforehand: it is the same for every work-item'}.`
      : 'Use native_divide where a few digits less will do, or divide once after the sum.';
  return sameness === 'fixed'
    ? `Make ${divisor} a definition (// @param), which the compiler turns into a multiplication. To wrap an index, compare and subtract; to split one, launch in 2-D.`
    : 'Divide in floating point, or keep a running quotient and remainder.';
}

const slowOperation: Rule = (line, { lines, timed }) => {
  const worst = costliest(line.arithmetic.filter(({ slow }) => slow));
  if (!worst || timed.shareOfCopy >= MEMORY_BOUND) return undefined;
  const share = (worst.runs * worst.operations) / operationsOf(lines.flatMap(({ arithmetic }) => arithmetic));
  const finding = note('operation-costly', {
    message: `${line.reach.quote(worst.node)} runs ${showCount(worst.runs)} times, and makes ${showShare(share)} of the counted operations.`,
    fix: cheaperThan(worst.node, line),
    ...line.reach.place(worst.node),
  });
  return { finding, saves: worst.cost };
};

/** For a kernel that is bound by arithmetic in which nothing stands out. */
function busiestLine({ lines, timed }: LineEvidence): Finding | undefined {
  const [line] = lines.toSorted((a, b) => operationsOf(b.arithmetic) - operationsOf(a.arithmetic));
  const node = line?.arithmetic[0]?.node;
  if (!line || !node) return undefined;
  const operations = operationsOf(line.arithmetic);
  const loop = ancestors(node).find((each) => each.kind === 'loop');
  const isOpen =
    loop?.condition?.kind === 'binary' &&
    loop.condition.right.value === undefined &&
    uniformityOf(loop.condition.right, line.reach) === 'fixed';
  const fixes = [
    isOpen &&
      `Make the bound of the loop on line ${line.reach.place(loop).line} a definition (// @param), so that it can be unrolled.`,
    operationsOf(line.arithmetic.filter(({ floating }) => floating)) < operations / 2
      ? 'It is mostly integer work: step an index or a pointer in place of working it out anew, and treat the border apart so that the inside needs no clamps.'
      : 'Give each work-item several pixels, as a float4 or float8, so that operations need not wait for one another. Tune tries -cl-mad-enable.',
  ];
  return note('line-compute-bound', {
    message: `Arithmetic limits ${timed.kernel} sooner than memory, and this line has ${showShare(operations / operationsOf(lines.flatMap(({ arithmetic }) => arithmetic)))} of it: ${figure(operations / product(timed.global) / timed.launches)} operations for each work-item.`,
    fix: fixes.filter(Boolean).join(' '),
    ...lineOf(line),
  });
}

const RULES = [uncoalesced, bankConflicts, scatteredConstants, collidingAtomics, idleLanes, rereading, slowOperation];

/** What would save most comes first. */
export function adviseOnLines(evidence: LineEvidence): Finding[] {
  const { lines, point, timed } = evidence;
  const whole = sum(lines.map(costOfLine));
  const byPlace = new Map<string, Advice>();
  for (const { finding, saves } of lines.flatMap((line) => RULES.flatMap((rule) => rule(line, evidence) ?? []))) {
    const key = `${finding.code} ${keyOf(finding)}`;
    byPlace.set(key, { finding, saves: saves + (byPlace.get(key)?.saves ?? 0) });
  }
  const findings = [...byPlace.values()]
    .filter(({ saves }) => saves > LEAST_SHARE * whole)
    .sort((a, b) => b.saves - a.saves)
    .slice(0, MOST_ADVICE)
    .map(({ finding }) => finding);
  const arithmetic = sum(lines.flatMap((line) => line.arithmetic.map(({ cost }) => cost)));
  const isComputing = point.bound === 'compute' && arithmetic > whole / 2 && timed.shareOfCopy < MEMORY_BOUND;
  const busiest = isComputing && !findings.some(({ code }) => code === 'operation-costly') && busiestLine(evidence);
  return busiest ? [...findings, busiest] : findings;
}
