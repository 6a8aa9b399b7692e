/** Where the mouse is, on both sides, and the exact values there. */
import { create } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { channelNames } from '../../common/view/channels.js';
import { exactText, shortText, unitText } from '../../common/view/numbers.js';
import { areaOf, contains, pixelAt, rectOnScreen, type WorldPoint } from '../../common/view/viewport.js';
import { planeOf } from '../model/view/planes.js';
import type { PlacedPicture } from '../model/view/state.js';
import { useAnswer } from '../ui/use-answer.js';
import { useArrangement, useViewer } from '../ui/use-view.js';

/** Apart from the viewer's state, since it changes with every move of the mouse and redraws nothing. */
export const useCursor = create<{ at?: WorldPoint }>()(() => ({}));

/** In CSS pixels: a smaller pixel gets a box of this size around it. */
const LEAST_BOX = 7;

export function CursorBoxes() {
  const at = useCursor((cursor) => cursor.at);
  const { ratio } = useViewer(useShallow(({ canvas }) => canvas));
  const arrangement = useArrangement((whole) => at && whole);
  if (!at || arrangement?.mode !== 'side-by-side') return null;
  return arrangement.panels.map(({ side, view }) => {
    const placement = arrangement.layers[side]?.picture.placement;
    const pixel = placement && pixelAt(placement, at);
    if (!pixel) return null;
    const { x, y, width } = rectOnScreen(view, areaOf(placement, { ...pixel, width: 1, height: 1 }));
    if (!contains(view.pane, { x: x + width / 2, y: y + width / 2 })) return null;
    const size = Math.max(width / ratio, LEAST_BOX);
    const [left, top] = [(x + width / 2) / ratio - size / 2, (y + width / 2) / ratio - size / 2];
    return (
      <div key={side} className="cursor-box" style={{ translate: `${left}px ${top}px`, width: size, height: size }} />
    );
  });
}

function SideValues({ picture, input }: { picture?: PlacedPicture; input?: PlacedPicture }) {
  const at = useCursor((cursor) => cursor.at);
  const pixel = at && picture && pixelAt(picture.placement, at);
  const { value } = useAnswer('values', pixel && { ...planeOf(picture), rect: { ...pixel, width: 1, height: 1 } });
  if (!pixel || value?.length !== picture.info.channels) return null;
  const names = channelNames(picture.info);
  const { rescale, type } = picture.info;
  const unit = unitText(picture.info, input?.info);
  const stored = rescale && (value[0]! - rescale.intercept) / rescale.slope;
  const elsewhere = pixel.x !== Math.floor(at.x) || pixel.y !== Math.floor(at.y);
  return (
    <span data-side={picture.title}>
      <span className="muted">
        {picture.title}
        {elsewhere && ` (${pixel.x}, ${pixel.y})`}
      </span>
      {names.map((name, channel) => (
        <span key={channel} className="sample" data-channel={name}>
          {' '}
          {names.length > 1 && <i>{name} </i>}
          {rescale ? shortText(value[channel]!, 7) : exactText(value[channel]!, type === 'f32')}
        </span>
      ))}
      {unit && <i> {unit}</i>}
      {stored !== undefined && stored !== value[0] && <i> (stored {shortText(stored, 7)})</i>}
    </span>
  );
}

/** Of the pixel's corner, from the picture's. */
function Position({ at, input }: { at: WorldPoint; input?: PlacedPicture }) {
  const [x, y, z] = [Math.floor(at.x), Math.floor(at.y), input?.at?.slice];
  const { spacing } = input?.info ?? {};
  const lengths = spacing && [x * spacing.x, y * spacing.y, ...(z !== undefined && spacing.z ? [z * spacing.z] : [])];
  return (
    <span className="position">
      <i>x</i> {x} <i>y</i> {y}
      {z !== undefined && (
        <>
          <i> z</i> {z}
        </>
      )}
      {lengths && <i>{` (${lengths.map((length) => shortText(length, 5)).join(', ')} ${spacing.unit})`}</i>}
    </span>
  );
}

export function CursorReadout() {
  const at = useCursor((cursor) => cursor.at);
  const arrangement = useArrangement((whole) => at && whole);
  const inside = at && arrangement?.world && contains({ ...arrangement.world, x: 0, y: 0 }, at);
  return (
    <output className="cursor-readout" aria-label="Under the cursor" aria-live="off">
      {inside && <Position at={at} input={arrangement.input} />}
      <SideValues picture={arrangement?.before} input={arrangement?.input} />
      <SideValues picture={arrangement?.after} input={arrangement?.input} />
    </output>
  );
}
