import { Video } from 'lucide-react';
import { useState } from 'react';
import { useStore } from 'zustand';
import { listCameras } from '../model/feed/camera.js';
import { feed } from '../model/feed/feed.js';
import { feedStore, type CameraState } from '../model/feed/state.js';
import { CommandItem, CommandItems, Menu, MenuHeading, MenuItem, MenuSeparator } from '../ui/Menu.js';

/** A camera tells only its limits, so the usual modes within them are offered. */
const SIZES = [
  [320, 240],
  [640, 480],
  [1280, 720],
  [1920, 1080],
  [2560, 1440],
  [3840, 2160],
] as const;
const RATES = [15, 30, 60];

function Modes({ camera }: { camera: CameraState }) {
  const { limits } = camera;
  const sizes = [...SIZES, [camera.width, camera.height], [limits.width, limits.height]]
    .filter(([width, height]) => width <= limits.width && height <= limits.height)
    .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const rate = Math.round(camera.frameRate);
  const rates = [...RATES, rate, Math.round(limits.frameRate)].filter((each) => each <= Math.round(limits.frameRate));
  return (
    <>
      <MenuHeading>Resolution</MenuHeading>
      {[...new Map(sizes.map((size) => [size.join('×'), size]))].map(([label, [width, height]]) => (
        <MenuItem
          key={label}
          checked={width === camera.width && height === camera.height}
          onSelect={() => void feed.openCamera({ width, height })}
        >
          {label}
        </MenuItem>
      ))}
      <MenuHeading>Frame rate</MenuHeading>
      {[...new Set(rates.sort((a, b) => a - b))].map((frameRate) => (
        <MenuItem key={frameRate} checked={frameRate === rate} onSelect={() => void feed.openCamera({ frameRate })}>
          {frameRate} frames/s
        </MenuItem>
      ))}
      <MenuSeparator />
      <CommandItem command="camera.lock-exposure" />
      <CommandItem command="camera.full-range" />
    </>
  );
}

export function CameraMenu() {
  const [cameras, setCameras] = useState<MediaDeviceInfo[]>();
  const camera = useStore(feedStore, ({ source }) => (source?.kind === 'camera' ? source : undefined));
  const open = useStore(feedStore, ({ source }) => source !== undefined);
  return (
    <Menu label="Camera or video" emblem={Video} face="Camera" onOpen={() => void listCameras().then(setCameras)}>
      {cameras?.map(({ deviceId, label }, index) => (
        <MenuItem
          key={deviceId}
          checked={deviceId === camera?.deviceId}
          onSelect={() => void feed.openCamera({ deviceId })}
        >
          {label || `Camera ${index + 1}`}
        </MenuItem>
      ))}
      {cameras?.length === 0 && <MenuHeading>No camera is connected</MenuHeading>}
      <CommandItem command="camera.open-video" />
      {camera && <Modes camera={camera} />}
      {open && <MenuSeparator />}
      {open && <CommandItems of={['camera.snapshot', 'camera.save-frame', 'camera.sequence', 'camera.close']} />}
    </Menu>
  );
}
