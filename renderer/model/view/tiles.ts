/** Keeps the arrangement's layers fetched: drafts at once and together, then fine tiles when things come to rest. */
import { createStore } from 'zustand/vanilla';
import type { Outcome } from '../../../common/findings/failure.js';
import { MAX_TILE_SIDE, type Layer, type Tile, type TileFacts } from '../../../common/view/protocol.js';
import {
  encloses,
  isReduced,
  visibleTile,
  type PixelRect,
  type Size,
  type TileShape,
} from '../../../common/view/viewport.js';
import { toCanvas, unpack, type Unpacked } from './bitmap.js';
import { askHost } from './host.js';
import { draftAtHand } from './frames-at-hand.js';
import { arrangementStore, type Arrangement } from './arrangement.js';
import type { Slot } from './layers.js';
import { viewerStore, type PlacedPicture } from './state.js';

const REST_MS = 120;
/** In CSS pixels: no value fits into a smaller pixel. */
const LEAST_CELL = 22;

interface TileWish {
  /** Equal for equal layers. */
  key: string;
  layer: Layer;
  picture: PlacedPicture;
  /** Left out while the picture is off screen. */
  shape?: TileShape;
  values: boolean;
}

export interface DrawnTile extends TileFacts, TileShape {
  wish: TileWish;
  canvas: OffscreenCanvas;
  translucent: boolean;
  final: boolean;
  /** With the colours that they are printed on. */
  values?: { samples: Float64Array; rgba: Uint8ClampedArray };
  /** The widest view fetched of the same layer, which fills the edges until a pan's tile comes. */
  backdrop?: DrawnTile;
}

export interface Tiles {
  drawn: Partial<Record<Slot, DrawnTile>>;
  /** Why a slot's layer could not be fetched. What was drawn there before stays. */
  problems: Partial<Record<Slot, string>>;
  /** Everything is as good as it gets. */
  settled: boolean;
}

export const tilesStore = createStore<Tiles>()(() => ({ drawn: {}, problems: {}, settled: true }));

/** A section is thin, so all of it is fetched, and no pan or zoom needs another. */
const wholeTile = ({ width, height }: Size): TileShape => ({
  rect: { x: 0, y: 0, width, height } as PixelRect,
  width: Math.min(width, MAX_TILE_SIDE),
  height: Math.min(height, MAX_TILE_SIDE),
});

function wishesOf({ layers, panels, input }: Arrangement): Map<Slot, TileWish> {
  const view = panels[0]?.view;
  const wishes = new Map<Slot, TileWish>();
  if (!view) return wishes;
  for (const [slot, { layer, picture }] of Object.entries(layers)) {
    const cell = (view.zoom * picture.placement.scale) / viewerStore.getState().canvas.ratio;
    const isUpright = typeof picture.section === 'object';
    const values = 'look' in layer && cell >= LEAST_CELL && !isUpright;
    const shape = isUpright ? wholeTile(picture.info) : visibleTile(view, picture.placement);
    // A file that changes on disk keeps its reference.
    const key = JSON.stringify([layer, picture.placement, input?.info.stamp]);
    wishes.set(slot as Slot, { key, layer, picture, shape, values });
  }
  return wishes;
}

const areaOf = ({ rect }: TileShape) => rect.width * rect.height;

function fulfils(fetched: TileWish | undefined, { key, shape, values }: TileWish): boolean {
  if (fetched?.key !== key || (values && !fetched.values)) return false;
  if (fetched.shape && shape && !isReduced(fetched.shape) && !isReduced(shape))
    return encloses(fetched.shape.rect, shape.rect);
  return !shape || JSON.stringify(fetched.shape) === JSON.stringify(shape);
}

function draw(wish: TileWish, shape: TileShape, tile: Tile | Unpacked, old?: DrawnTile): DrawnTile {
  const { image, values, ...facts } = 'image' in tile ? tile : unpack(tile, shape);
  const wider = [old?.backdrop, old].find((it) => it?.wish.key === wish.key && areaOf(it) > areaOf(shape));
  return {
    ...facts,
    ...shape,
    wish,
    canvas: toCanvas(image, wider === old ? undefined : old?.canvas),
    values: values && { samples: values, rgba: image.data.slice() },
    backdrop: wider,
  };
}

async function fetchDraft({ layer, shape, values }: TileWish): Promise<Outcome<Tile | Unpacked> | undefined> {
  if (!shape) return undefined;
  const request = { layer, ...shape, values, quality: 'draft' } as const;
  const value = draftAtHand(request);
  return value ? { ok: true, value } : askHost('tile', request);
}

class TileFetcher {
  private wishes = new Map<Slot, TileWish>();
  /** The last wish asked for in each slot, whether or not it came true. */
  private readonly asked = new Map<Slot, TileWish>();
  private batch?: Promise<void>;
  private refining?: AbortController;
  private rest?: number;

  update(): void {
    this.wishes = wishesOf(arrangementStore.getState());
    if (!this.batch) this.advance();
  }

  /** A new host may have what the last one lacked. */
  retry(): void {
    for (const slot of Object.keys(tilesStore.getState().problems)) this.asked.delete(slot as Slot);
    void this.caughtUp().then(() => this.update());
  }

  /** Resolves once the present arrangement has been fetched, or a later one. */
  async caughtUp(): Promise<void> {
    const behind = this.missing().length > 0;
    await this.batch;
    if (behind) await this.batch;
  }

  private missing(): [Slot, TileWish][] {
    return [...this.wishes].filter(([slot, wish]) => !fulfils(this.asked.get(slot), wish));
  }

  private advance(): void {
    const missing = this.missing();
    const gone = [...this.asked.keys()].filter((slot) => !this.wishes.has(slot));
    if (missing.length + gone.length === 0) return;
    this.refining?.abort();
    clearTimeout(this.rest);
    for (const slot of gone) this.asked.delete(slot);
    for (const [slot, wish] of missing) this.asked.set(slot, wish);
    if (tilesStore.getState().settled) tilesStore.setState({ settled: false });
    this.batch = this.fetchDrafts(missing, gone).finally(() => {
      this.batch = undefined;
      this.rest = window.setTimeout(() => void this.refine(), REST_MS);
      this.advance();
    });
  }

  private async fetchDrafts(wishes: [Slot, TileWish][], gone: Slot[]): Promise<void> {
    const outcomes = await Promise.all(wishes.map(([, wish]) => fetchDraft(wish)));
    const old = tilesStore.getState();
    const drawn = new Map(Object.entries(old.drawn));
    const problems = new Map(Object.entries(old.problems));
    for (const slot of gone) for (const map of [drawn, problems]) map.delete(slot);
    wishes.forEach(([slot, wish], i) => {
      const outcome = outcomes[i];
      problems.delete(slot);
      if (!outcome || !wish.shape) return;
      if (outcome.ok) drawn.set(slot, draw(wish, wish.shape, outcome.value, drawn.get(slot)));
      else problems.set(slot, outcome.findings.map(({ message }) => message).join(' '));
    });
    tilesStore.setState({ drawn: Object.fromEntries(drawn), problems: Object.fromEntries(problems) });
  }

  private async refine(): Promise<void> {
    const { signal } = (this.refining = new AbortController());
    const drafts = Object.entries(tilesStore.getState().drawn).filter(([, draft]) => !draft.final);
    await Promise.all(
      drafts.map(async ([slot, draft]) => {
        const { wish, rect, width, height } = draft;
        const { layer, values } = wish;
        const outcome = await askHost('tile', { layer, rect, width, height, values, quality: 'fine' }, signal);
        if (!outcome.ok || signal.aborted) return;
        const fine = draw(wish, { rect, width, height }, outcome.value, draft);
        tilesStore.setState(({ drawn }) => ({ drawn: { ...drawn, [slot]: fine } }));
      }),
    );
    if (!signal.aborted) tilesStore.setState({ settled: true });
  }
}

const fetcher = new TileFetcher();
arrangementStore.subscribe(() => fetcher.update());
viewerStore.subscribe(({ host }, old) => host !== old.host && fetcher.retry());

export const tilesCaughtUp = (): Promise<void> => fetcher.caughtUp();
