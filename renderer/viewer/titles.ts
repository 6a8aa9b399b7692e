import { formatText, unitText } from '../../common/view/numbers.js';
import type { Scene, Side } from './scene.js';

/** What a side is called. */
export function titleOf(side: Side, scene: Scene): { title: string; name: string; format: string } {
  if (side === 'difference') {
    return { title: 'Difference', name: `${scene.after?.name ?? ''} − ${scene.before?.name ?? ''}`, format: '' };
  }
  const subject = scene[side];
  return {
    title: subject?.title ?? 'After',
    name: subject?.name ?? '',
    format: subject
      ? [formatText(subject.info), unitText(subject.info, scene.input?.info)].filter(Boolean).join(' · ')
      : '',
  };
}
