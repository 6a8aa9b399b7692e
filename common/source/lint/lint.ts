import type { Finding } from '../../findings/finding.js';
import { definitionOf } from '../analysis/accesses.js';
import type { Reach } from '../analysis/reach.js';
import { remedyOf, replace } from '../edits.js';
import type { Source } from '../read.js';
import { SIZE_TYPES } from '../syntax/size-types.js';
import { descendants } from '../syntax/tree.js';
import { commaExpression, fractionLost, integerDivision, misleadingCall, misleadingOperator } from './arithmetic.js';
import type { Complaint, NodeRule } from './complaint.js';
import { sameDimension, wrongStride } from './coordinates.js';
import { unawaitedCopies } from './copies.js';
import { endlessLoop, unsignedBelowZero } from './loops.js';
import { printfFormat } from './printf.js';
import { samplerConflict } from './samplers.js';
import { divergentBarriers, neverSet, unguardedUpdates } from './sharing.js';

const RULES: NodeRule[] = [
  endlessLoop,
  unsignedBelowZero,
  printfFormat,
  commaExpression,
  integerDivision,
  fractionLost,
  misleadingOperator,
  misleadingCall,
  wrongStride,
  sameDimension,
];

function samplerConstants(reach: Reach): Complaint[] {
  return reach.imageUses.flatMap(({ call, sampler, facts }): Complaint | [] => {
    const conflict =
      facts.sampler && 'settings' in facts.sampler ? samplerConflict(facts, facts.sampler.settings) : undefined;
    if (!conflict || !sampler) return [];
    const { change, message, otherwise } = conflict;
    const [family, flag] = change.filter
      ? ['CLK_FILTER_', 'NEAREST']
      : change.addressing
        ? ['CLK_ADDRESS_', 'CLAMP_TO_EDGE']
        : ['CLK_NORMALIZED_COORDS_', 'FALSE'];
    const { first, last } = definitionOf(sampler);
    const written = reach.unit.tokens.slice(first, last + 1).find(({ text }) => text.startsWith(family));
    const repair = { label: `Use ${family}${flag}`, edits: [replace(written, family + flag)] };
    return {
      code: 'sampler-contradicts-call',
      at: call,
      message,
      fix: `Give the sampler ${family}${flag}, or ${otherwise}.`,
      repair,
    };
  });
}

function sizeParameters({ kernel, unit }: Reach): Complaint[] {
  return kernel.parameters.flatMap(({ name, type, parameter, at }): Complaint | [] => {
    const written = unit.tokens.slice(parameter?.first, at).find(({ text }) => SIZE_TYPES.has(text));
    if (!written || type.kind !== 'scalar') return [];
    const portable = type.scalar;
    return {
      severity: 'note',
      code: 'parameter-not-portable',
      at: { first: at },
      message: `${name} is a ${written.text}, which many compilers refuse as a kernel’s parameter. Here it is built as a ${portable}.`,
      fix: `Declare it ${portable}, and pass 8 bytes from the host.`,
      repair: { label: `Make it ${portable}`, edits: [replace(written, portable)] },
    };
  });
}

export interface LintOptions {
  /** The global size passes the picture's, so a bounds guard turns away part of a work-group. */
  overshoots?: boolean;
}

/** The faults that a kernel's text alone shows, in it and in what it calls. It is cheap enough for every run. */
export function lintKernel(source: Source, kernelName: string, { overshoots = false }: LintOptions = {}): Finding[] {
  const reach = source.syntax.reaches.get(kernelName);
  if (!reach) return [];
  const tables = new Set(
    reach.nodes.flatMap((node) => (node.kind === 'name' && node.variable && !node.variable.owner ? node.variable : [])),
  );
  const nodes = reach.nodes.concat([...tables].flatMap(({ initializer }) => descendants(initializer)));
  const complaints = [
    samplerConstants(reach),
    sizeParameters(reach),
    divergentBarriers(reach, overshoots),
    unguardedUpdates(reach),
    neverSet(reach),
    unawaitedCopies(reach),
  ].flat();
  for (const node of nodes) {
    for (const rule of RULES) {
      const complaint = rule(node, reach);
      if (complaint) complaints.push(complaint);
    }
  }
  const findings = new Map<string, Finding>();
  for (const { severity = 'warning', at, repair, ...details } of complaints.sort((a, b) => a.at.first - b.at.first)) {
    const place = reach.place(at);
    const key = `${details.code} ${place.file} ${place.line}`;
    if (!findings.has(key))
      findings.set(key, { severity, ...details, ...place, ...remedyOf(repair, source.syntax.files[0]?.file) });
  }
  return [...findings.values()];
}
