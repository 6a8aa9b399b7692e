import { formatText, unitText } from '../../common/view/numbers.js';
import type { Arrangement } from '../model/view/arrangement.js';
import type { PlacedPicture, Side } from '../model/view/state.js';

/** A pinned frame stays while the others go by. */
function nameOf(picture?: PlacedPicture): string {
  const frame = picture?.title === 'Pinned' ? picture.input?.frame : undefined;
  const moment = frame?.seconds === undefined ? 'of one frame' : `at ${frame.seconds.toFixed(3)} s`;
  return `${picture?.name ?? ''}${frame ? ` ${moment}` : ''}`;
}

/** Such as `GFP, slice 3, time 0`. */
export function placeText({ at = {}, section }: Pick<PlacedPicture, 'at' | 'section'>, input?: PlacedPicture): string {
  const { channel, slice, time } = at;
  return [
    channel !== undefined && (input?.whole?.info.stains?.[channel] ?? `channel ${channel}`),
    section === 'max' ? 'maximum' : slice !== undefined && `slice ${slice}`,
    time !== undefined && `time ${time}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** What a side is called. `picture` is the one that it shows, where that is not the arrangement's. */
export function titleOf(
  side: Side,
  arrangement: Arrangement,
  picture = arrangement[side === 'difference' ? 'after' : side],
): { title: string; name: string; place: string; format: string } {
  const { before, input } = arrangement;
  const place = picture ? placeText(picture, input) : '';
  if (side === 'difference')
    return { title: 'Difference', name: `${nameOf(picture)} − ${nameOf(before)}`, place, format: '' };
  const format = picture && [formatText((picture.whole ?? picture).info), unitText(picture.info, input?.info)];
  return {
    title: picture?.title ?? 'After',
    name: nameOf(picture),
    place,
    format: format?.filter(Boolean).join(' · ') ?? '',
  };
}
