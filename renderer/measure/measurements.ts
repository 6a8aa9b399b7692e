/** The figures of both sides, for the whole picture or the dragged region, and along the dragged line. */
import { useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { channelNames } from '../../common/view/channels.js';
import { unitText } from '../../common/view/numbers.js';
import type { Profile, Statistics } from '../../common/view/protocol.js';
import { lineIn, pixelsIn } from '../../common/view/viewport.js';
import { useWorkbench } from '../store.js';
import { useScene } from '../viewer/scene.js';
import { useViewer } from '../viewer/state.js';
import { useAnswer } from '../viewer/use-answer.js';

/** Measuring gives way to a slider or a stream: it starts no more often than this. */
const STATISTICS_PAUSE_MS = 200;
const PROFILE_PAUSE_MS = 50;

export interface Measurement {
  title: string;
  channels: string[];
  /** Empty unless the input has a rescale. */
  unit: string;
  /** The samples have single precision. */
  single: boolean;
  statistics?: Statistics;
  profile?: Profile;
  /** The figures are those of the present picture and region, or of a stream's recent frame. */
  current: boolean;
  /** Why there are no statistics. */
  problem?: string;
}

/** It stays the same object while the figures do, whatever frames go by. */
export function useMeasurement(side: 'before' | 'after'): Measurement | undefined {
  const subject = useScene((scene) => scene[side]);
  const unit = useScene((scene) => unitText(scene[side]?.info ?? {}, scene.input?.info));
  const selection = useViewer((viewer) => viewer.selection);
  const line = useViewer((viewer) => viewer.line);
  const streaming = useWorkbench((work) => work.streaming);
  const rect = subject && selection && pixelsIn(subject.placement, selection);
  const outside = Boolean(selection && !rect);
  const ends = subject && line && lineIn(subject.placement, line.from, line.to);
  const statistics = useAnswer(
    'statistics',
    subject && !outside ? { ref: subject.ref, rect } : undefined,
    STATISTICS_PAUSE_MS,
  );
  const profile = useAnswer('profile', ends && { ref: subject.ref, ...ends }, PROFILE_PAUSE_MS).value;
  const count = subject?.info.channels ?? 0;
  const type = subject?.info.type ?? 'u8';
  const channels = useMemo(() => channelNames({ channels: count, type }), [count, type]);
  const steady = useShallow((measurement?: Measurement) => measurement);
  return steady(
    subject && {
      title: subject.title,
      channels,
      unit,
      single: type === 'f32' && !subject.info.rescale,
      statistics: statistics.value?.channels.length === count ? statistics.value : undefined,
      profile: profile?.channels.length === count ? profile : undefined,
      current: statistics.current || streaming,
      problem: outside ? 'The region lies outside this picture.' : statistics.problem,
    },
  );
}

export const distancesAlong = ({ x, y }: Profile): number[] =>
  Array.from(x, (across, i) => Math.hypot(across - x[0]!, y[i]! - y[0]!));
