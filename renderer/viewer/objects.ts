/** A table's picked row. Where labels and bounding boxes make it a list of objects, one lights up in the picture. */
import { useEffect } from 'react';
import type { Column } from '../../common/picture.js';
import type { OutputRef, TableInfo } from '../../common/references.js';
import { areaOf, encloses, pixelAt, rectOnScreen, worldPoint } from '../../common/view/viewport.js';
import { moveTo, STACK_AXES } from '../model/position.js';
import { getState, workbench } from '../model/store.js';
import { arrangementStore, isOfTable } from '../model/view/arrangement.js';
import { askHost } from '../model/view/host.js';
import { placeOfRows } from '../model/view/pictures.js';
import { planeOf, stainOf } from '../model/view/planes.js';
import { viewerStore, type PickedRow } from '../model/view/state.js';
import { useViewer } from '../ui/use-view.js';
import { firstView } from './navigation.js';

const COLUMNS = ['label', 'bbox_x', 'bbox_y', 'bbox_width', 'bbox_height'];

export const listsObjects = ({ columns }: TableInfo): boolean => COLUMNS.every((name) => columns.includes(name));

function objectIn(row: Column[]): PickedRow['object'] {
  const value = (wanted: string) => Number(row.find(({ name }) => name === wanted)?.data[0]);
  const box = { x: value('bbox_x'), y: value('bbox_y'), width: value('bbox_width'), height: value('bbox_height') };
  if (COLUMNS.some((name) => Number.isNaN(value(name)))) return undefined;
  const slices = value('bbox_depth') ? { first: value('bbox_z'), count: value('bbox_depth') } : undefined;
  const at = Object.fromEntries(STACK_AXES.flatMap((axis) => (Number.isNaN(value(axis)) ? [] : [[axis, value(axis)]])));
  return { label: value('label'), box, slices, at };
}

function bringIntoSight({ box, slices, at }: NonNullable<PickedRow['object']>): void {
  const { slice } = arrangementStore.getState().position;
  const isElsewhere = slices && (slice < slices.first || slice >= slices.first + slices.count);
  moveTo({ ...at, ...(isElsewhere && { slice: slices.first + (slices.count >> 1) }) });
  const [view, { labels }] = [firstView(), arrangementStore.getState()];
  if (!view || !labels || !viewerStore.getState().viewport) return;
  const area = areaOf(labels.placement, box);
  if (encloses(view.pane, rectOnScreen(view, area))) return;
  const centre = worldPoint(area.x + area.width / 2, area.y + area.height / 2);
  viewerStore.setState({ viewport: { centre, zoom: view.zoom } });
}

/** Without a row, lets go. */
export async function pickRow(table: OutputRef, row?: number, known?: PickedRow['object']): Promise<void> {
  const picked = row === undefined ? undefined : { table, row, input: getState().input, object: known };
  viewerStore.setState({ picked });
  if (!picked) return;
  const cells = await askHost('rows', { ref: table, start: picked.row, count: 1 });
  const object = cells.ok ? objectIn(cells.value) : undefined;
  if (!object || viewerStore.getState().picked !== picked) return;
  viewerStore.setState({ picked: { ...picked, object } });
  if (!known) bringIntoSight(object);
}

async function findRow(table: OutputRef, where: Record<string, number>): Promise<number | undefined> {
  const found = await askHost('row', { ref: table, where: { ...placeOfRows(arrangementStore.getState()), ...where } });
  return found.ok ? found.value : undefined;
}

async function pickObjectAt({ x, y }: { x: number; y: number }, table: OutputRef): Promise<void> {
  const { labels, position } = arrangementStore.getState();
  const at = labels && pixelAt(labels.placement, worldPoint(x + 0.5, y + 0.5));
  const plane = labels && planeOf(stainOf(labels, position.channel));
  const found = at && plane && (await askHost('values', { ...plane, rect: { ...at, width: 1, height: 1 } }));
  const label = found?.ok ? found.value[0] : undefined;
  await pickRow(table, label ? await findRow(table, { label }) : undefined);
}

/** Rows and labels are numbered anew by each run, so an object is known again by its box. Any other row is let go. */
async function followPick(table: OutputRef, signal: AbortSignal): Promise<void> {
  const { picked } = viewerStore.getState();
  if (!picked || isOfTable(picked, table)) return;
  const box = picked.table.name === table.name && picked.input === getState().input ? picked.object?.box : undefined;
  const row =
    box && (await findRow(table, { bbox_x: box.x, bbox_y: box.y, bbox_width: box.width, bbox_height: box.height }));
  if (!signal.aborted && viewerStore.getState().picked === picked) await pickRow(table, row, box && { box });
}

/** The picked row of this very table. A click on an object in the picture picks its row. */
export function usePickedRow(table: OutputRef, hasObjects: boolean): number | undefined {
  useEffect(() => {
    const shown = new AbortController();
    void followPick(table, shown.signal);
    const unsubscribe = workbench.subscribe(({ pickedPixel }, old) => {
      if (hasObjects && pickedPixel && pickedPixel !== old.pickedPixel) void pickObjectAt(pickedPixel, table);
    });
    return () => {
      shown.abort();
      unsubscribe();
    };
  }, [table, hasObjects]);
  return useViewer(({ picked }) => (picked && isOfTable(picked, table) ? picked.row : undefined));
}
