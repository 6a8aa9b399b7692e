/** Where the mouse is, on both sides, and the exact values there. */
import { useShallow } from 'zustand/react/shallow';
import { channelNames } from '../../common/view/channels.js';
import { exactText, shortText, unitText } from '../../common/view/numbers.js';
import { areaOf, contains, pixelAt, rectOnScreen } from '../../common/view/viewport.js';
import { useScene } from './scene.js';
import { useCursor, useViewer, type Subject } from './state.js';
import { useAnswer } from './use-answer.js';

/** In CSS pixels: a smaller pixel gets a box of this size around it. */
const LEAST_BOX = 7;

export function CursorBoxes() {
  const at = useCursor((cursor) => cursor.at);
  const { ratio } = useViewer(useShallow(({ canvas }) => canvas));
  const scene = useScene((whole) => at && whole);
  if (!at || scene?.mode !== 'side-by-side') return null;
  return scene.panels.map(({ side, view }) => {
    const placement = scene.layers[side]?.subject.placement;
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

function SideValues({ subject, input }: { subject?: Subject; input?: Subject }) {
  const at = useCursor((cursor) => cursor.at);
  const pixel = at && subject && pixelAt(subject.placement, at);
  const { value } = useAnswer('values', pixel && { ref: subject.ref, rect: { ...pixel, width: 1, height: 1 } });
  if (!pixel || value?.length !== subject.info.channels) return null;
  const names = channelNames(subject.info);
  const { rescale, type } = subject.info;
  const unit = unitText(subject.info, input?.info);
  const stored = rescale && (value[0]! - rescale.intercept) / rescale.slope;
  const elsewhere = pixel.x !== Math.floor(at.x) || pixel.y !== Math.floor(at.y);
  return (
    <span data-side={subject.title}>
      <span className="muted">
        {subject.title}
        {elsewhere && ` (${pixel.x}, ${pixel.y})`}
      </span>
      {names.map((name, channel) => (
        <span key={name} className="sample" data-channel={name}>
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

export function CursorReadout() {
  const at = useCursor((cursor) => cursor.at);
  const scene = useScene((whole) => at && whole);
  const inside = at && scene?.world && contains({ ...scene.world, x: 0, y: 0 }, at);
  return (
    <output className="cursor-readout" aria-label="Under the cursor" aria-live="off">
      {inside && (
        <span className="position">
          <i>x</i> {Math.floor(at.x)} <i>y</i> {Math.floor(at.y)}
        </span>
      )}
      <SideValues subject={scene?.before} input={scene?.input} />
      <SideValues subject={scene?.after} input={scene?.input} />
    </output>
  );
}
