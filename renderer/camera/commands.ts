import { Aperture, Camera, CircleDot, Pause, Play, Square, StepBack, StepForward } from 'lucide-react';
import { registerCommands, type Command } from '../commands/registry.js';
import { shownOutput, useWorkbench } from '../store.js';
import { closeFeed, lockExposure, openCamera, openVideo, setFullRange, stepVideo, togglePlaying } from './feed.js';
import { saveSnapshot, startSequence, stopSequence } from './saving.js';
import { useFeed, type CameraState } from './state.js';
import { VIDEO_ENDINGS } from './video.js';

const feed = () => useFeed.getState();
const isOpen = () => feed().source !== undefined;
const isSaving = () => feed().saved !== undefined;
/** Saving a video's sequence takes over its player. */
const isFree = () => isOpen() && !(feed().source?.kind === 'video' && isSaving());
const canStep = () => isFree() && feed().source?.kind === 'video';
const inGroup = (group: number) => ({ name: 'Camera', group }) as const;

function camera(): CameraState | undefined {
  const { source } = feed();
  return source?.kind === 'camera' ? source : undefined;
}

/** A `<video>` plays a `File`, which only the page's own chooser gives. */
const chooser = Object.assign(document.createElement('input'), { type: 'file', accept: VIDEO_ENDINGS.join() });
chooser.addEventListener('change', () => {
  for (const file of chooser.files ?? []) void openVideo(file);
  chooser.value = '';
});

export const CAMERA_COMMANDS = {
  start: {
    id: 'camera.start',
    label: 'Start the Camera',
    icon: Camera,
    keys: 'Mod+Shift+C',
    menu: inGroup(0),
    run: () => openCamera(),
  },
  openVideo: { id: 'camera.open-video', label: 'Open Video…', menu: inGroup(0), run: () => chooser.click() },
  close: {
    id: 'camera.close',
    label: 'Close the Camera or Video',
    icon: Square,
    menu: inGroup(0),
    enabled: isFree,
    run: closeFeed,
  },
  pause: {
    id: 'camera.pause',
    label: 'Freeze the Frame',
    icon: Pause,
    keys: 'Space',
    menu: inGroup(1),
    enabled: () => isFree() && feed().playing,
    run: togglePlaying,
  },
  play: {
    id: 'camera.play',
    label: 'Play',
    icon: Play,
    keys: 'Space',
    menu: inGroup(1),
    enabled: () => isFree() && !feed().playing,
    run: togglePlaying,
  },
  back: {
    id: 'camera.back',
    label: 'Previous Frame',
    icon: StepBack,
    keys: ',',
    menu: inGroup(1),
    enabled: canStep,
    run: () => stepVideo(-1),
  },
  forward: {
    id: 'camera.forward',
    label: 'Next Frame',
    icon: StepForward,
    keys: '.',
    menu: inGroup(1),
    enabled: canStep,
    run: () => stepVideo(1),
  },
  lock: {
    id: 'camera.lock-exposure',
    label: 'Lock Exposure and Gain',
    menu: inGroup(1),
    enabled: () => camera()?.exposureLocked !== undefined,
    checked: () => camera()?.exposureLocked === true,
    run: () => lockExposure(!camera()?.exposureLocked),
  },
  fullRange: {
    id: 'camera.full-range',
    label: 'Full-Range Levels',
    menu: inGroup(1),
    enabled: () => camera()?.fullRange !== undefined && feed().playing && !isSaving(),
    checked: () => camera()?.fullRange === true,
    run: () => setFullRange(!camera()?.fullRange),
  },
  snapshot: {
    id: 'camera.snapshot',
    label: 'Save a Snapshot of the Result…',
    icon: Aperture,
    keys: 'Shift+S',
    menu: inGroup(2),
    enabled: () => isOpen() && shownOutput(useWorkbench.getState())?.info.kind === 'picture',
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
    run: () => (isSaving() ? stopSequence() : startSequence()),
  },
} satisfies Record<string, Command>;

registerCommands(Object.values(CAMERA_COMMANDS), useFeed);

/** Check, Profile and Tune need one picture, so they freeze a playing feed. */
export const canHoldStill = (): boolean => !useWorkbench.getState().streaming || CAMERA_COMMANDS.pause.enabled();
export const holdStill = async (): Promise<void> => (feed().playing ? togglePlaying() : undefined);
