import { Aperture, Camera, CircleDot, Pause, Play, Square, StepBack, StepForward } from 'lucide-react';
import { feed, isWalking } from '../model/feed/feed.js';
import { saveSnapshot, startSequence } from '../model/feed/saving.js';
import { feedStore, type CameraState } from '../model/feed/state.js';
import { VIDEO_ENDINGS } from '../model/feed/video.js';
import { shownOutput } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { inMenu } from '../ui/commands.js';
import { declareFeature } from '../ui/feature.js';

const state = () => feedStore.getState();
const isOpen = () => state().source !== undefined;
const isSaving = () => state().sequence !== undefined;
const isFree = () => isOpen() && !isWalking();
const canStep = () => isFree() && state().source?.kind === 'video';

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

const commands = [
  ...inMenu('Camera', 0, {
    'camera.start': { label: 'Start the Camera', icon: Camera, keys: 'Mod+Shift+C', run: () => feed.openCamera() },
    'camera.open-video': { label: 'Open Video…', run: () => chooser.click() },
    'camera.close': { label: 'Close the Camera or Video', icon: Square, enabled: isFree, run: feed.close },
  }),
  ...inMenu('Camera', 1, {
    'camera.pause': {
      label: 'Freeze the Frame',
      icon: Pause,
      keys: 'Space',
      enabled: () => isFree() && state().playing,
      run: feed.togglePlaying,
    },
    'camera.play': {
      label: 'Play',
      icon: Play,
      keys: 'Space',
      enabled: () => isFree() && !state().playing,
      run: feed.togglePlaying,
    },
    'camera.back': { label: 'Previous Frame', icon: StepBack, keys: ',', enabled: canStep, run: () => feed.step(-1) },
    'camera.forward': { label: 'Next Frame', icon: StepForward, keys: '.', enabled: canStep, run: () => feed.step(1) },
    'camera.lock-exposure': {
      label: 'Lock Exposure and Gain',
      enabled: () => camera()?.exposureLocked !== undefined,
      checked: () => camera()?.exposureLocked === true,
      run: () => feed.lockExposure(!camera()?.exposureLocked),
    },
    'camera.full-range': {
      label: 'Full-Range Levels',
      enabled: () => camera()?.fullRange !== undefined && state().playing && !isSaving(),
      checked: () => camera()?.fullRange === true,
      run: () => feed.setFullRange(!camera()?.fullRange),
    },
  }),
  ...inMenu('Camera', 2, {
    'camera.snapshot': {
      label: 'Save a Snapshot of the Result…',
      icon: Aperture,
      keys: 'Shift+S',
      enabled: () => isOpen() && shownOutput(getState())?.info.kind === 'picture',
      run: () => saveSnapshot('result'),
    },
    'camera.save-frame': { label: 'Save the Input Frame…', enabled: isOpen, run: () => saveSnapshot('input') },
    'camera.sequence': {
      label: 'Save a Numbered Sequence…',
      icon: CircleDot,
      enabled: isOpen,
      checked: isSaving,
      run: () => (isSaving() ? state().sequence?.end() : startSequence()),
    },
  }),
];

declareFeature({ commands, stores: [feedStore] });
