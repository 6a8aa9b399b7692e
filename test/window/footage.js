// Known frames for Chromium's fake camera and for the video player.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

/** Writes grey frames, whose luma `lumaAt(frame, x, y)` gives, and returns the switches that make them the camera. */
export function fakeCamera(path, { width, height, frames }, lumaAt) {
  const chunks = [Buffer.from(`YUV4MPEG2 W${width} H${height} F30:1 Ip A1:1 C420jpeg\n`)];
  for (let frame = 0; frame < frames; frame++) {
    const luma = new Uint8Array(width * height).map((_, i) => lumaAt(frame, i % width, Math.floor(i / width)));
    chunks.push(Buffer.from('FRAME\n'), luma, Buffer.alloc(luma.length / 2, 128));
  }
  writeFileSync(path, Buffer.concat(chunks));
  return ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${path}`];
}

/** Writes a VP8 file of flat grey frames. Like a live recording, it states no length, and its frames are unevenly spaced. */
export function recordVideo(path, { width, height }, levels) {
  const input = Buffer.concat(levels.map((level) => Buffer.alloc(width * height, level)));
  const from = `-v error -f rawvideo -pix_fmt gray -s ${width}x${height} -r 1000 -i -`;
  const to = '-vf setpts=150*N+7*N*N -fps_mode passthrough -pix_fmt yuv420p -c:v libvpx -live 1';
  execFileSync('ffmpeg', [...`${from} ${to}`.split(' '), path], { input });
}
