/** How the system's FFmpeg is called. */
import { resolve } from 'node:path';
import { damaged, refuse, systemCause } from '../../refusal.js';

/** Containers that hold their own frames. A playlist could lead to other files, or to a server. */
const CONTAINERS = 'mov,matroska,avi,mpegts,mpeg,ogg,asf,flv,yuv4mpegpipe';

/** The prefix keeps a name from being taken for an option or a protocol. */
export const inputArguments = (path: string): string[] => [
  '-protocol_whitelist',
  'file',
  '-format_whitelist',
  CONTAINERS,
  '-i',
  `file:${resolve(path)}`,
];

export function refuseStart(program: string, thrown: unknown): never {
  const isMissing = (thrown as NodeJS.ErrnoException).code === 'ENOENT';
  refuse(
    'ffmpeg-missing',
    `it is a video, and ${program} ${isMissing ? 'is not on the PATH' : `does not start (${systemCause(thrown)})`}`,
  );
}

/** `log` is what the program wrote to its standard error. */
export function refuseLogged(log: string, otherwise: string): never {
  const cause = log
    .trim()
    .split('\n')[0]!
    .replace(/^(\[.*?\] ?)+|^file:.*: /, '');
  damaged(cause ? `FFmpeg says: ${cause}` : otherwise);
}
