/** The figures of a side, for the whole picture or the dragged region, and along the dragged line. */
import { useShallow } from 'zustand/react/shallow';
import type { Spacing } from '../../common/picture.js';
import { channelNames } from '../../common/view/channels.js';
import { unitText } from '../../common/view/numbers.js';
import type { Profile, Statistics, ViewRequest } from '../../common/view/protocol.js';
import { lineIn, pixelsIn } from '../../common/view/viewport.js';
import { isStale } from '../model/request.js';
import type { PlacedPicture, ViewerState } from '../model/view/state.js';
import { useAnswer } from '../ui/use-answer.js';
import { useArrangement, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';

/** Measuring gives way to a slider or a stream: it starts no more often than this. */
const STATISTICS_PAUSE_MS = 200;
const PROFILE_PAUSE_MS = 50;

export interface Measurement {
  title: string;
  channels: string[];
  /** Empty unless the input has a rescale. */
  unit: string;
  spacing?: Spacing;
  /** The samples have single precision. */
  single: boolean;
  statistics?: Statistics;
  profile?: Profile;
  /** The figures are those of the picture on show and the present region, or of a stream's recent frame. */
  current: boolean;
  /** The work no longer gives that picture. */
  stale: boolean;
  /** Why there are no statistics. */
  problem?: string;
}

/** What the host is asked about a picture. Nothing, where a mark lies outside it. */
export function requestsFor(
  { ref, section, placement }: PlacedPicture,
  { selection, line }: Pick<ViewerState, 'selection' | 'line'>,
): { statistics?: ViewRequest<'statistics'>; profile?: ViewRequest<'profile'> } {
  const rect = selection && pixelsIn(placement, selection);
  const ends = line && lineIn(placement, line.from, line.to);
  return {
    statistics: selection && !rect ? undefined : { ref, section, rect },
    profile: ends && { ref, section, ...ends },
  };
}

export const isSingle = ({ info }: PlacedPicture): boolean => info.type === 'f32' && !info.rescale;

/** It stays the same object while the figures do, whatever frames go by. */
export function useMeasurement(side: 'before' | 'after'): Measurement | undefined {
  const picture = useArrangement((shown) => shown[side]);
  const unit = useArrangement((shown) => unitText(shown[side]?.info ?? {}, shown.input?.info));
  const marks = useViewer(useShallow(({ selection, line }) => ({ selection, line })));
  const streaming = useWorkbench((work) => work.streaming);
  const stale = useWorkbench(isStale) && picture?.ref.kind === 'output';
  const requests = picture && requestsFor(picture, marks);
  const statistics = useAnswer('statistics', requests?.statistics, STATISTICS_PAUSE_MS);
  const profile = useAnswer('profile', requests?.profile, PROFILE_PAUSE_MS).value;
  const count = picture?.info.channels ?? 0;
  const channels = useArrangement(useShallow((shown) => (shown[side] ? channelNames(shown[side].info) : [])));
  const spacing = useArrangement(useShallow((shown) => shown[side]?.info.spacing));
  const steady = useShallow((measurement?: Measurement) => measurement);
  return steady(
    picture && {
      title: picture.title,
      channels,
      unit,
      spacing,
      single: isSingle(picture),
      statistics: statistics.value?.channels.length === count ? statistics.value : undefined,
      profile: profile?.channels.length === count ? profile : undefined,
      current: statistics.current || streaming,
      stale,
      problem: requests?.statistics ? statistics.problem : 'The region lies outside this picture.',
    },
  );
}

/** In pixels, or in the unit of a spacing. */
export const distancesAlong = ({ x, y }: Profile, step = { x: 1, y: 1 }): number[] =>
  Array.from(x, (across, i) => Math.hypot((across - x[0]!) * step.x, (y[i]! - y[0]!) * step.y));
