import { Aperture, Camera, CircleDot, Pause, Play, Square, StepBack, StepForward } from 'lucide-react';
import { feed, isWalking } from '../model/feed/feed.js';
import { saveSnapshot, startSequence } from '../model/feed/saving.js';
import { feedStore, type CameraState } from '../model/feed/state.js';
import { VIDEO_ENDINGS } from '../model/feed/video.js';
import { shownOutput } from '../model/selectors.js';
import { getState } from '../model/store.js';
import type { Command } from '../ui/commands.js';

const state = () => feedStore.getState();
const isOpen = () => state().source !== undefined;
const isSaving = () => state().sequence !== undefined;
const isFree = () => isOpen() && !isWalking();
const canStep = () => isFree() && state().source?.kind === 'video';
const inGroup = (group: number) => ({ name: 'Camera', group }) as const;

function camera(): CameraState | undefined {
  const { source } = state();
  return source?.kind === 'camera' ? source : undefined;
}

/** A `<video>` plays a `File`, which only the page's own chooser gives. */
const chooser = Object.assign(document.createElement('input'), { type: 'file', accept: VIDEO_ENDINGS.join() });
chooser.addEventListener('change', () => {
  for (const file of chooser.files ?? []) void feed.openVideo(file);
  chooser.value = '';
});

export const CAMERA_COMMANDS = {
  start: {
    id: 'camera.start',
    label: 'Start the Camera',
    icon: Camera,
    keys: 'Mod+Shift+C',
    menu: inGroup(0),
    run: () => feed.openCamera(),
  },
  openVideo: { id: 'camera.open-video', label: 'Open Video…', menu: inGroup(0), run: () => chooser.click() },
  close: {
    id: 'camera.close',
    label: 'Close the Camera or Video',
    icon: Square,
    menu: inGroup(0),
    enabled: isFree,
    run: feed.close,
  },
  pause: {
    id: 'camera.pause',
    label: 'Freeze the Frame',
    icon: Pause,
    keys: 'Space',
    menu: inGroup(1),
    enabled: () => isFree() && state().playing,
    run: feed.togglePlaying,
  },
  play: {
    id: 'camera.play',
    label: 'Play',
    icon: Play,
    keys: 'Space',
    menu: inGroup(1),
    enabled: () => isFree() && !state().playing,
    run: feed.togglePlaying,
  },
  back: {
    id: 'camera.back',
    label: 'Previous Frame',
    icon: StepBack,
    keys: ',',
    menu: inGroup(1),
    enabled: canStep,
    run: () => feed.step(-1),
  },
  forward: {
    id: 'camera.forward',
    label: 'Next Frame',
    icon: StepForward,
    keys: '.',
    menu: inGroup(1),
    enabled: canStep,
    run: () => feed.step(1),
  },
  lock: {
    id: 'camera.lock-exposure',
    label: 'Lock Exposure and Gain',
    menu: inGroup(1),
    enabled: () => camera()?.exposureLocked !== undefined,
    checked: () => camera()?.exposureLocked === true,
    run: () => feed.lockExposure(!camera()?.exposureLocked),
  },
  fullRange: {
    id: 'camera.full-range',
    label: 'Full-Range Levels',
    menu: inGroup(1),
    enabled: () => camera()?.fullRange !== undefined && state().playing && !isSaving(),
    checked: () => camera()?.fullRange === true,
    run: () => feed.setFullRange(!camera()?.fullRange),
  },
  snapshot: {
    id: 'camera.snapshot',
    label: 'Save a Snapshot of the Result…',
    icon: Aperture,
    keys: 'Shift+S',
    menu: inGroup(2),
    enabled: () => isOpen() && shownOutput(getState())?.info.kind === 'picture',
    run: () => saveSnapshot('result'),
  },
  frame: {
    id: 'camera.save-frame',
    label: 'Save the Input Frame…',
    menu: inGroup(2),
    enabled: isOpen,
    run: () => saveSnapshot('input'),
  },
  sequence: {
    id: 'camera.sequence',
    label: 'Save a Numbered Sequence…',
    icon: CircleDot,
    menu: inGroup(2),
    enabled: isOpen,
    checked: isSaving,
    run: () => (isSaving() ? state().sequence?.end() : startSequence()),
  },
} satisfies Record<string, Command>;
