import { formatText, unitText } from '../../common/view/numbers.js';
import type { Arrangement } from '../model/view/arrangement.js';
import type { PlacedPicture, Side } from '../model/view/state.js';

/** A pinned frame stays while the others go by. */
function nameOf(picture?: PlacedPicture): string {
  const frame = picture?.title === 'Pinned' ? picture.input?.frame : undefined;
  const moment = frame?.seconds === undefined ? 'of one frame' : `at ${frame.seconds.toFixed(3)} s`;
  return `${picture?.name ?? ''}${frame ? ` ${moment}` : ''}`;
}

/** What a side is called. */
export function titleOf(side: Side, arrangement: Arrangement): { title: string; name: string; format: string } {
  if (side === 'difference') {
    return { title: 'Difference', name: `${nameOf(arrangement.after)} − ${nameOf(arrangement.before)}`, format: '' };
  }
  const picture = arrangement[side];
  return {
    title: picture?.title ?? 'After',
    name: nameOf(picture),
    format: picture
      ? [formatText(picture.info), unitText(picture.info, arrangement.input?.info)].filter(Boolean).join(' · ')
      : '',
  };
}
