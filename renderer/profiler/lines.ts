/** Carries a profile by line into the editor's margin and over the picture, for as long as it is of the work as it stands. */
import { COST_OPACITY, costPaths, FEW_LANES } from '../../common/charts/line-charts.js';
import { isWasteful } from '../../common/lines/memory-models.js';
import { showCounting, showDetails, showWorstUses } from '../../common/lines/tables.js';
import { keptIn } from '../../common/maps.js';
import { showCount, showShare } from '../../common/profile/figures.js';
import type { CountedPass, LinePlace, LineRow } from '../../common/profile/lines.js';
import type { Study } from '../../common/study.js';
import { areaOf, place } from '../../common/view/viewport.js';
import { showDocument } from '../model/documents.js';
import { marginStore, type MarginRow } from '../model/line-margin.js';
import { isCurrent } from '../model/request.js';
import { fileOf } from '../model/selectors.js';
import { getState, type KernelDocument } from '../model/store.js';
import { viewerStore, type Wash } from '../model/view/state.js';
import { onCommandsChanged } from '../ui/commands.js';
import { sourceEditor } from '../ui/layout.js';
import { useLines, useProfiler } from './state.js';

/** The one that was chosen, or else the slowest. */
export function shownPass({ counting, profile }: Study, chosen: string | undefined): CountedPass | undefined {
  const [slowest] = profile?.passes.toSorted((a, b) => b.kernelMs.median - a.kernelMs.median) ?? [];
  const named = (name?: string) => counting?.passes.find((pass) => pass.name === name);
  return named(chosen) ?? named(slowest?.name);
}

/** Undefined for a header that is not open. */
function documentOf(
  { passes, request }: Study,
  pass: string,
  { file }: Partial<LinePlace>,
): KernelDocument | undefined {
  const { documents, steps } = getState();
  const step = passes.find(({ name }) => name === pass)?.step ?? 0;
  return documents.find((each) =>
    file === request.passes[step]?.file ? each.id === steps[step]?.document : fileOf(each) === file,
  );
}

export function revealLine(study: Study, pass: CountedPass, index: number): void {
  useLines.setState({ selected: index });
  const line = pass.source[index];
  const document = line && isCurrent(getState(), study) && documentOf(study, pass.name, line);
  if (!document) return;
  showDocument(document.id);
  sourceEditor.current?.reveal(line.line);
}

const marginRowOf = (row: LineRow): MarginRow => ({
  line: row.line,
  share: row.cost,
  cells: [
    { text: showCount(row.executions) },
    {
      text: row.activeLanes === undefined ? '' : showShare(row.activeLanes),
      stands: (row.activeLanes ?? 1) < FEW_LANES,
    },
    { text: showWorstUses(row), stands: row.memory.some(isWasteful) },
  ],
  details: showDetails(row),
});

/** Where passes share a line, it has the figures of the pass on show. */
function marginOf(study: Study, shown: CountedPass) {
  const byDocument = new Map<number, Map<number, MarginRow>>();
  for (const row of study.lines!.toSorted((a, b) => Number(a.pass === shown.name) - Number(b.pass === shown.name))) {
    const id = documentOf(study, row.pass, row)?.id;
    if (id !== undefined) keptIn(byDocument, id, () => new Map()).set(row.line, marginRowOf(row));
  }
  const rows = new Map([...byDocument].map(([id, own]) => [id, [...own.values()]]));
  return { head: ['Runs', 'Lanes', 'Memory'], about: showCounting(study.counting!), rows };
}

function washOf({ request, input }: Study, { costMap }: CountedPass): Wash | undefined {
  if (!costMap?.over) return undefined;
  const { width, height, cellWidth, cellHeight } = costMap.over;
  const canvas = new OffscreenCanvas(costMap.width, costMap.height);
  const context = canvas.getContext('2d')!;
  for (const { d, fill } of costPaths(costMap)) {
    context.fillStyle = fill;
    context.fill(new Path2D(d));
  }
  const world = input?.info ?? costMap.over;
  const placement = place(costMap.over, request.region ?? { x: 0, y: 0, width: world.width, height: world.height });
  const area = areaOf(placement, { x: 0, y: 0, width, height });
  return { canvas, used: { width: width / cellWidth, height: height / cellHeight }, area, opacity: COST_OPACITY };
}

export function followLines(): void {
  let last: unknown[] = [];
  // Whether a study is current rests on the same state as the commands do.
  onCommandsChanged(() => {
    const { study } = useProfiler.getState();
    const { pass: chosen, inMargin, overPicture } = useLines.getState();
    const state = getState();
    const pass = study?.counting && isCurrent(state, study) ? shownPass(study, chosen) : undefined;
    const now = [pass, inMargin, overPicture, pass && state.documents.length];
    if (now.every((each, i) => each === last[i])) return;
    last = now;
    marginStore.setState({ margin: pass && inMargin ? marginOf(study!, pass) : undefined });
    viewerStore.setState({ wash: pass && overPicture ? washOf(study!, pass) : undefined });
  });
}
