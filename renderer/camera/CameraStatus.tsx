import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import { feedStore } from '../model/feed/state.js';

export function CameraStatus() {
  const { open, playing, rate, shown, dropped } = useStore(
    feedStore,
    useShallow(({ source, playing, rate, shown, dropped }) => ({
      open: source !== undefined,
      playing,
      rate,
      shown,
      dropped,
    })),
  );
  if (!open) return null;
  return (
    <span className="camera-status" title={`${shown} frames shown`} data-shown={shown}>
      {playing ? `${rate.toFixed(rate < 10 ? 1 : 0)} frames/s · ${dropped} dropped` : 'Frozen'}
    </span>
  );
}
