/** How the user has chosen to look. */
import type { BirpcReturn } from 'birpc';
import { createStore } from 'zustand/vanilla';
import type { Rect, Span } from '../../../common/picture.js';
import type { OutputRef, PictureInfo, PictureRef } from '../../../common/references.js';
import type { Position } from '../../../common/run/request.js';
import type { Tint } from '../../../common/view/colour-maps.js';
import type { ChannelChoice, Look, Section } from '../../../common/view/protocol.js';
import type { ViewService } from '../../../common/view/service.js';
import type { Placement, Size, Viewport, WorldPoint, WorldRect } from '../../../common/view/viewport.js';
import { setState, type Input } from '../store.js';

export type Mode = 'side-by-side' | 'wipe' | 'flip' | 'difference';
export type Tool = 'pan' | 'region' | 'line';
export type Side = 'before' | 'after' | 'difference';

/** A picture in its place in the world. */
export interface PlacedPicture {
  title: 'Before' | 'After' | 'Pinned';
  name: string;
  ref: PictureRef;
  info: PictureInfo;
  placement: Placement;
  section?: Section;
  /** The picture with axes of which this is a plane. */
  whole?: PlacedPicture;
  /** Its place on the axes that it has only one index of. */
  at?: Position;
  /** It was made from a region of the input. */
  partial?: boolean;
  /** The input that it is or was made from, unless another had taken that one's place by then. */
  input?: Input;
  /** The same for all runs of one output, and all pages and frames of one input. */
  series: string;
}

export interface ChosenLook extends Look {
  /** The series of pictures that a fixed range holds for. */
  series?: string;
}

export interface StainLook extends Pick<Look, 'range'> {
  tint: Tint;
  /** From the composite. */
  isHidden: boolean;
}

export interface PickedRow {
  table: OutputRef;
  row: number;
  input?: Input;
  /** With its box in the pixels of the picture of labels. */
  object?: { label?: number; box: Rect; slices?: Span; at?: Position };
}

/** Pixels that the traced work-item reads or writes. Those of the step on show stand out. */
export interface Highlight {
  side: 'before' | 'after';
  area: WorldRect;
  /** Left out where the pictures are planes. */
  z?: number;
  isCurrent: boolean;
}

/** A coarse map that lies over the result, such as that of a kernel's cost. */
export interface Wash {
  canvas: OffscreenCanvas;
  /** The part of the canvas that falls on `area`. */
  used: Size;
  area: WorldRect;
  opacity: number;
}

export interface ViewerState {
  /** The process that holds the pixels. */
  host?: BirpcReturn<ViewService>;
  /** The canvas in device pixels, and how many of those make a CSS pixel. */
  canvas: Size & { ratio: number };
  mode: Mode;
  /** Left out while the picture is fitted to its pane. */
  viewport?: Viewport;
  /** The share of the pane that lies left of the wipe. */
  wipe: number;
  /** Flip shows the before side. */
  flipped: boolean;
  channel: ChannelChoice;
  looks: Record<Side, ChosenLook>;
  /** By the input's stains, what the user has changed. */
  stains: Partial<Record<number, Partial<StainLook>>>;
  scaleBar: boolean;
  /** Set while time plays, anew each time. */
  playing?: symbol;
  /** An output that is drawn over the before side. */
  overlay: { output?: string; kind: 'mask' | 'labels' | 'outlines'; opacity: number };
  picked?: PickedRow;
  /** The objects that are selected in a chart of this table. */
  charted?: { table: OutputRef; labels: number[]; rows: ReadonlySet<number> };
  /** A result that stands in for the input. */
  pinned?: PlacedPicture;
  tool: Tool;
  selection?: WorldRect;
  line?: { from: WorldPoint; to: WorldPoint };
  highlights?: Highlight[];
  wash?: Wash;
}

export const DEFAULT_LOOKS: ViewerState['looks'] = {
  before: { range: 'auto', colourMap: 'grey' },
  after: { range: 'auto', colourMap: 'grey' },
  difference: { range: 'auto', colourMap: 'diverging' },
};

export const viewerStore = createStore<ViewerState>()(() => ({
  canvas: { width: 0, height: 0, ratio: 1 },
  mode: 'side-by-side',
  wipe: 0.5,
  flipped: false,
  channel: 'all',
  looks: DEFAULT_LOOKS,
  stains: {},
  scaleBar: true,
  overlay: { kind: 'mask', opacity: 0.5 },
  tool: 'pan',
}));

export function clearMarks(): void {
  viewerStore.setState({ selection: undefined, line: undefined, tool: 'pan' });
  setState({ region: undefined, pickedPixel: undefined });
}
