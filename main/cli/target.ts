/** The options that say what to run, which most commands share, and the request that they make. */
import { Option, type Command } from 'commander';
import { parseDefinitions } from '../../common/bindings/build-options.js';
import type { Picks } from '../../common/picks.js';
import type { RawLayout, Rect } from '../../common/picture.js';
import { axesSchema, rawLayoutSchema, rectSchema } from '../../common/references.js';
import {
  DEFAULT_TIMEOUT_SECONDS,
  roundingSchema,
  tileSchema,
  type LaunchRequest,
  type RunRequest,
} from '../../common/run/request.js';
import { targetRequest, type Overrides } from '../engine/target.js';
import { each, eachByName, fitting, refuseOption, seconds, wholeNumber } from './option-values.js';

export interface TargetOptions extends LaunchRequest, Picks, Pick<RunRequest, 'planes' | 'tile'> {
  input?: string;
  page?: number;
  raw?: RawLayout;
  region?: Rect;
  kernel?: string;
  arg?: Record<string, string>;
  define?: Record<string, string>;
  include?: string[];
  buildOptions?: string[];
  device?: string;
  timeout?: number;
}

function parseArg(text: string): [string, string] {
  const [, name, binding] = /^\s*([^\s=]+)\s*=\s*(\S.*)$/s.exec(text) ?? [];
  return name && binding ? [name, binding] : refuseOption('NAME=BINDING, such as radius=3');
}

function parseRegion(text: string): Rect {
  const [x, y, width, height, extra] = text.split(',').map(Number);
  return fitting(rectSchema, extra === undefined && { x, y, width, height }, 'X,Y,WIDTH,HEIGHT in whole pixels');
}

function parseRaw(text: string): RawLayout {
  const [size = '', type, ...words] = text.split(',').map((word) => word.trim());
  const [width, height, channels = 1, extra] = size.split(/[x×]/).map(Number);
  const more = words.map((word) =>
    word === 'be' ? ['bigEndian', true] : [word.split('=')[0], Number(word.split('=')[1])],
  );
  const layout: unknown = { width, height, channels, type, ...Object.fromEntries(more) };
  const wanted = 'WIDTHxHEIGHT[xCHANNELS],TYPE[,pitch=N][,offset=N][,be], such as 640x480,u16';
  return fitting(rawLayoutSchema, extra === undefined && layout, wanted);
}

const parseAxes = (text: string): string =>
  fitting(axesSchema, text, 'letters from t, z, c, y, x and s, each at most once, such as zyx');

function parseTile(text: string): RunRequest['tile'] {
  const [width, height = width, depth, extra] = text.split(/[x×,]/).map(Number);
  return fitting(tileSchema, extra === undefined && { width, height, depth }, 'WIDTH[xHEIGHT[xDEPTH]] in whole pixels');
}

const BINDINGS_HELP = `
Bindings:
  3   0.5f   ceil(3 * sigma)       a scalar, from width, height, channels and other arguments
  [1, 0.5]   [[0, 1], [1, 0]]      a vector, a struct, a buffer's contents or a small image
  array(256, 255 - i)              computed contents; also gaussian(sigma, radius)
  input   input(grey, f32)         the input picture; also input(unit) and input(range(0, 4095))
  file("mask.npy")                 another picture or array
  output   output(256)             a result; also output(width / 2, height, rgba, f32, fill=1)
  local(64)   same(src)            local memory in elements; another parameter's memory
  sampler(linear, clamp_to_edge)   a sampler`;

const addOneInput = (command: Command): Command =>
  command
    .option('-i, --input <file>', 'the input picture')
    .option('--page <number>', 'one stored page, from 0', wholeNumber);

export function addTarget(command: Command, addInput = addOneInput): Command {
  return addInput(command.argument('<target>', 'a .cl file, a project, or the name of a library entry'))
    .option('--raw <layout>', 'read the input as a raw dump: 640x480,u16[,pitch=N][,offset=N][,be]', parseRaw)
    .option('--axes <letters>', 'the axes of a file that does not name them, such as zyx', parseAxes)
    .option('--series <number>', 'one of the separate pictures of a file, from 0', wholeNumber)
    .option('--channel <number>', 'one channel, from 0 (default: all)', wholeNumber)
    .option('--slice <number>', 'one slice, from 0 (default: all)', wholeNumber)
    .option('--time <number>', 'one point in time, from 0 (default: all)', wholeNumber)
    .option('--planes', 'take each slice of a volume as a picture of its own')
    .option('--tile <WxH[xD]>', 'run in tiles of this size (default: only where memory is short)', parseTile)
    .option('--region <x,y,w,h>', 'run on this part of the input alone', parseRegion)
    .option('--kernel <name>', 'the kernel, where the file has several')
    .option(
      '--arg <[pass.]name=binding>',
      'bind a parameter or setting',
      eachByName((text) => [parseArg(text)]),
    )
    .option('--global <x,y,z>', 'the global size')
    .option('--local <x,y,z>', 'the local size')
    .option('--offset <x,y,z>', 'the global offset')
    .addOption(new Option('--round <how>', 'round the global size up').choices(roundingSchema.options))
    .option('-D, --define <name=value>', 'a preprocessor definition', eachByName(parseDefinitions))
    .option('-I, --include <folder>', 'a folder to search for includes', each(String))
    .option('--build-options <text>', 'further compiler options, such as "-cl-fast-relaxed-math"', each(String))
    .option('--device <which>', 'gpu, cpu, an index or part of a name (default: the best GPU)')
    .option('--timeout <seconds>', `the kernel's deadline (default: ${DEFAULT_TIMEOUT_SECONDS})`, seconds)
    .addHelpText('after', BINDINGS_HELP);
}

export function overridesOf(options: TargetOptions): Overrides {
  const { global, local, offset, round } = options;
  return {
    ...options,
    buildOptions: options.buildOptions?.join(' '),
    bindings: options.arg,
    defines: options.define,
    includeFolders: options.include,
    launch: { global, local, offset, round },
    timeoutSeconds: options.timeout,
  };
}

export const requestOf = (target: string, options: TargetOptions): Promise<RunRequest> =>
  targetRequest(target, overridesOf(options));
