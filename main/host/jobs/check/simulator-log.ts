/** Turns Oclgrind's reports into findings: one for each fault and place, with a count. */
import { note, warning, type Finding } from '../../../../common/findings/finding.js';
import { keptIn } from '../../../../common/maps.js';
import { asyncCopies } from '../../../../common/source/analysis/async-copies.js';
import { barrierWithout } from '../../../../common/source/analysis/fences.js';
import type { Reach } from '../../../../common/source/analysis/reach.js';
import { remedyOf, surround } from '../../../../common/source/edits.js';
import type { Place } from '../../../../common/source/facts.js';
import { AWAIT_THE_COPY } from '../../../../common/source/lint/copies.js';
import type { Source } from '../../../../common/source/read.js';

interface Report {
  headline: string;
  text: string;
  /** A race has two of each. */
  places: Place[];
  workItems: number[][];
}

export interface SimulatedFault {
  finding: Finding;
  workItems: number[][];
}

function readReports(log: string, { syntax: { files } }: Source): Report[] {
  // The line of source that it quotes is another, since it ignores #line there.
  return log
    .replace(/(At line .*:)\n.*/g, '$1')
    .split(/\n(?=\S)/)
    .flatMap((text) => {
      const places = [...text.matchAll(/At line (\d+) \(column (\d+)\) of (.*):/g)].map(([, line, column, label]) => {
        const { file } = files.find((each) => each.label === label) ?? {};
        return { ...(file && { file }), line: Number(line), column: Number(column) };
      });
      const workItems = [...text.matchAll(/Global\((\d+),(\d+),(\d+)\)/g)].map((match) => match.slice(1).map(Number));
      return text.trim() ? [{ headline: text.trim().split('\n', 1)[0]!, text, places, workItems }] : [];
    });
}

const GROUP = /Group\([\d,]+\)/g;

const showItem = (item: number[] | undefined): string =>
  item ? `work-item (${item.slice(0, item[2] ? 3 : 2).join(', ')})` : 'a work-group';

/** A look at a value before an atomic decides, as in a compare-and-swap loop, is sound even if the value is stale. */
function isLookAhead({ text, places }: Report): boolean {
  const sides = text.split('Second entity');
  const atomic = sides.findIndex((side) => /atom(ic)?_(min|max|or|and|cmpxchg)/.test(side));
  const other = sides[1 - atomic] ?? '';
  return /= load /.test(other) && (other.includes('load volatile') || places[1 - atomic]!.line <= places[atomic]!.line);
}

function explainRace(report: Report): Finding {
  const { headline, places, workItems } = report;
  const [first, second = first] = places.toSorted((a, b) => a.line - b.line);
  const lines = first?.line === second?.line ? 'on this line' : `on lines ${first?.line} and ${second?.line}`;
  const isLocal = headline.includes('local memory');
  const act = headline.startsWith('Write-write') ? 'both write different values to' : 'read and write';
  if (places.length === 2 && isLookAhead(report)) {
    return note('data-race', {
      message: `A value is read while other work-items change it with an atomic, ${lines}, so it may be out of date.`,
      fix: 'Nothing, if the atomic decides. A final value needs a barrier first, or for global memory a second kernel.',
      ...second,
    });
  }
  return warning('data-race', {
    message: `A race ${lines}: ${showItem(workItems[0])} and ${showItem(workItems[1])} ${act} the same ${isLocal ? 'local' : 'global'} memory, in no set order.`,
    fix: isLocal
      ? 'Put barrier(CLK_LOCAL_MEM_FENCE) between the write and the other use, where every work-item of the group reaches it. For a shared counter, use an atomic.'
      : 'Give each work-item an element of its own, or use an atomic such as atomic_inc. No barrier orders two work-groups: results that others read need a second kernel.',
    ...second,
  });
}

/** A race within a work-group, across a barrier that does not cover that memory. */
function explainFence(
  { headline, text, places, workItems }: Report,
  reach: Reach,
  mainFile?: string,
): Finding | undefined {
  const [first, second] = places.toSorted((a, b) => a.line - b.line);
  const groups = new Set(text.match(GROUP));
  const space = headline.includes('local memory') ? 'local' : 'global';
  const fence = space === 'local' ? 'CLK_LOCAL_MEM_FENCE' : 'CLK_GLOBAL_MEM_FENCE';
  const barrier = first && second && groups.size === 1 && barrierWithout(fence, reach, first, second);
  const flags = barrier && barrier.operands[0];
  if (!flags) return undefined;
  const lines = first.line === second.line ? `line ${first.line}` : `lines ${first.line} and ${second.line}`;
  return warning('barrier-wrong-fence', {
    message: `${reach.quote(barrier)} does not order ${space} memory, so ${showItem(workItems[0])} and ${showItem(workItems[1])} race across it, on ${lines}.`,
    fix: `Give the barrier ${fence}. Where both kinds of memory are shared, join the two flags with |.`,
    ...reach.place(barrier),
    ...remedyOf({ label: `Add ${fence}`, edits: surround(reach.unit, flags, '', ` | ${fence}`) }, mainFile),
  });
}

/** The report does not say which copy it is. */
function explainUnawaited({ workItems }: Report, reach: Reach): Finding | undefined {
  const [copy] = asyncCopies(reach);
  return (
    copy &&
    warning('copy-not-awaited', {
      message: `The kernel ends in ${showItem(workItems[0])} while this copy or a later one has not been waited for, as when its event is overwritten or a return comes first.`,
      fix: AWAIT_THE_COPY,
      ...reach.place(copy.call),
    })
  );
}

function explain(report: Report, isCropped: boolean): Finding | undefined {
  const { headline, text, places, workItems } = report;
  const who = showItem(workItems[0]);
  if (headline.includes('data race')) return explainRace(report);
  if (headline.includes('divergence')) {
    const [, some, all] = /Only (\d+) out of (\d+)/.exec(text) ?? [];
    return warning('barrier-not-reached-by-all', {
      message: `${some ? `Only ${some} of a group's ${all} work-items reach` : 'The work-items of a group do not all reach'} this barrier together.`,
      ...places[0],
    });
  }
  if (/uninitialized/i.test(headline)) {
    const use = headline.includes('written')
      ? 'stores'
      : headline.includes('Controlflow')
        ? 'branches on'
        : 'computes an address from';
    return warning('uninitialised-read', {
      message: `Here ${who} ${use} a value from memory that nothing has written.`,
      ...places[0],
    });
  }
  const [, access] = /^Invalid (read|write) of size/.exec(headline) ?? [];
  // On a crop, a size that is written into the source leads outside the buffers too.
  if (access && (!isCropped || !headline.includes('global'))) {
    return warning(access === 'read' ? 'buffer-read-out-of-bounds' : 'buffer-write-out-of-bounds', {
      message: `Here ${who} ${access}s outside every buffer and array.`,
      fix: 'Check the index, and how the pointer is computed.',
      ...places[0],
    });
  }
  if (!/not aligned|unaligned/i.test(headline)) return undefined;
  return warning('access-misaligned', {
    message: `Here ${who} uses an address that is no multiple of its type's size.`,
    ...places[0],
  });
}

/** The simulator takes the padding of a struct or a 3-vector for a value that was never set. */
function isAboutPadding({ headline, text }: Report, hasPaddedVariables: boolean): boolean {
  return headline.startsWith('Uninitialized value written') && hasPaddedVariables && /memcpy|store <[34] x/.test(text);
}

/** The kernel's watched copy has covered the other accesses, and on a device that computes their addresses right. */
function isUntraced(reach: Reach | undefined, { file, line }: Finding): boolean {
  return (
    !reach?.complete ||
    reach.accesses.some(({ node, address }) => {
      const place = reach.place(node);
      return place.line === line && place.file === file && reach.origins(address).open;
    })
  );
}

export function readSimulatorLog(log: string, source: Source, kernel: string, isCropped: boolean): SimulatedFault[] {
  const reach = source.syntax.reaches.get(kernel);
  const variables = (reach?.nodes ?? []).flatMap((node) => (node.kind === 'declaration' ? node.variables : []));
  const unset = variables.filter(({ initializer }) => !initializer);
  const isPadded = variables.some(
    ({ type }) => type.kind === 'struct' || (type.kind === 'vector' && type.length === 3),
  );
  const hasLocal = source.kernels.some(
    ({ name, parameters }) =>
      name === kernel && parameters.some(({ type }) => type.kind === 'pointer' && type.space === 'local'),
  );
  const reports = readReports(log, source);
  // A value that is read too early, or from outside a buffer, is uninitialised too, but that is not the cause.
  const hasOtherCause = reports.some(({ headline }) =>
    /race at local|divergence|without waiting|^Invalid read/.test(headline),
  );
  const mayBeUnset = (unset.length > 0 || hasLocal) && !hasOtherCause;
  const faults = new Map<string, SimulatedFault>();
  const fences = new Map<string, Finding | undefined>();
  function explainBySource(report: Report, reach: Reach): Finding | undefined {
    if (report.headline.includes('without waiting for events')) return explainUnawaited(report, reach);
    if (!report.headline.includes('data race')) return undefined;
    const race = JSON.stringify([
      report.places,
      new Set(report.text.match(GROUP)).size,
      report.headline.includes('local'),
    ]);
    return keptIn<string, Finding | undefined>(fences, race, () =>
      explainFence(report, reach, source.syntax.files[0]?.file),
    );
  }
  for (const report of reports) {
    const finding = (reach && explainBySource(report, reach)) ?? explain(report, isCropped);
    if (!finding || (finding.code === 'uninitialised-read' && (!mayBeUnset || isAboutPadding(report, isPadded))))
      continue;
    const key = [finding.code, finding.severity, finding.file, finding.line].join();
    const fault = keptIn(faults, key, () => ({ finding: { ...finding, count: 0 }, workItems: [] }));
    fault.finding.count!++;
    fault.workItems.push(...report.workItems);
  }
  return [...faults.values()].filter(
    ({ finding }) => !finding.code.startsWith('buffer-') || isUntraced(reach, finding),
  );
}
