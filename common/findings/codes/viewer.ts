/** It states the matrix and range that it converts to, and keeps every pixel's own colour at any size. */
export const VIDEO_CONVERSION =
  'ffmpeg -i IN -vf scale=out_color_matrix=bt709:out_range=pc -pix_fmt yuv444p -colorspace bt709 -color_range pc -c:v libx264 -crf 10 OUT.mp4';

export const viewerCodes = {
  'view-refused': {
    meaning: 'The viewer asked for pixels that the picture does not have, or sent a malformed request.',
    fix: 'Run again, and report it if it repeats.',
  },
  'view-interrupted': {
    meaning: 'A picture changed, or the process that held it ended, while it was being drawn or measured.',
    fix: 'Run again.',
  },
  'camera-refused': {
    meaning: 'The system does not let Kernelscope use the camera.',
    fix: "Allow it in the system's privacy settings, then choose the camera again.",
  },
  'camera-busy': {
    meaning: 'The camera is there but does not start, most often because another program is using it.',
    fix: 'Close that program, then choose the camera again.',
  },
  'camera-missing': {
    meaning: 'No camera is connected, or the chosen one is gone.',
    fix: 'Connect a camera, or open a video file.',
  },
  'camera-unplugged': {
    meaning: 'The camera stopped sending frames. The last frame stays as the input.',
    fix: 'Reconnect it and choose it again.',
  },
  'camera-setting-refused': {
    meaning: 'The camera does not take a resolution, frame rate or exposure setting.',
    fix: "Set it in the camera's own software.",
  },
  'sequence-stopped': {
    meaning: 'A frame of a numbered sequence could not be made as the earlier ones were, or not be written.',
    fix: 'Mend the cause that it names, and save a sequence again. The frames so far are whole.',
  },
  'video-unplayable': {
    meaning: 'A video file is damaged, has no picture, or uses a codec other than H.264, VP8, VP9 and AV1.',
    fix: `Convert it, for example with \`${VIDEO_CONVERSION}\`.`,
  },
};
