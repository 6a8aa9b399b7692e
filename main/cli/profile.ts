import { Option, type Command } from 'commander';
import { showSizes } from '../../common/sizes.js';
import { fail } from '../../common/findings/failure.js';
import { linesTable, NO_LISTING, showCounting, showListing, showRoofline } from '../../common/lines/tables.js';
import { MEMORY_MODEL_NAMES } from '../../common/profile/lines.js';
import {
  DEFAULT_LINES_SECONDS,
  DEFAULT_PROFILE_SECONDS,
  MAX_PROFILE_SECONDS,
  MAX_SWEEP_SIDE,
  profileOptionsSchema,
  type ProfileOptions,
} from '../../common/profile/profile.js';
import {
  devicesTable,
  overheadsOf,
  resourcesTable,
  showComparison,
  showGrowth,
  showSampling,
  sweepTable,
  timesTable,
} from '../../common/profile/tables.js';
import type { Study } from '../../common/study.js';
import { profileAndReport } from '../engine/reports.js';
import type { Respond } from './answer.js';
import { fitting, numberIn, secondsUpTo } from './option-values.js';
import { addReports, answerOf, type ReportOptions } from './reports.js';
import { addTarget, requestOf, type TargetOptions } from './target.js';
import { columns, showTable } from './text-table.js';

interface Options extends TargetOptions, ReportOptions, Omit<ProfileOptions, 'baseline' | 'previews'> {
  baseline?: string;
}

function parseSizes(text: string): ProfileOptions['sweep'] {
  const sizes = text.split(',').map((size) => {
    const [width, height = width, extra] = size.split(/[x×]/i).map(Number);
    return extra === undefined ? { width, height } : {};
  });
  const wanted = `up to 32 sizes such as 640x480,1920x1080, with sides up to ${MAX_SWEEP_SIDE}`;
  return fitting(profileOptionsSchema.shape.sweep, sizes, wanted);
}

function showProfile({ device, input, timing, profile }: Study): string {
  if (!timing || !profile) return '';
  const size = input ? `${showSizes([input.info.width, input.info.height])} on` : 'On';
  const comparison = showComparison(profile);
  return [
    `${size} ${device?.name ?? ''}: ${showSampling(profile)}\n`,
    showTable(timesTable(timing, profile)),
    comparison && `${comparison}\n`,
    columns(overheadsOf(timing, profile)),
    showTable(resourcesTable(profile)),
    profile.devices && showTable(devicesTable(profile.devices)),
    profile.sweep && `${showTable(sweepTable(profile.sweep))}${showGrowth(profile.sweep)}\n`,
  ]
    .filter(Boolean)
    .join('\n');
}

function showLines({ lines, counting }: Study, listing = false): string {
  if (!lines || !counting) return '';
  const passes = counting.passes.flatMap((pass) => [
    `${counting.passes.length > 1 ? pass.name : pass.kernel}: ${showRoofline(pass, counting)}\n`,
    showTable(linesTable(pass, lines)),
    ...(listing ? [pass.listing ? showListing(pass.listing) : `${NO_LISTING}\n`] : []),
  ]);
  return ['', ...passes, `${showCounting(counting)}\n`].join('\n');
}

export function addProfile(program: Command, respond: Respond): void {
  const command = program
    .command('profile')
    .description('time a kernel, hold it against the device’s limit, and advise');
  addReports(addTarget(command))
    .option(
      '--seconds <s>',
      `the longest to sample while the figures do not settle (default: ${DEFAULT_PROFILE_SECONDS}, or ${DEFAULT_LINES_SECONDS} with --lines)`,
      secondsUpTo(MAX_PROFILE_SECONDS),
    )
    .option('--lines', 'count what each line does, and advise by line')
    .addOption(
      new Option('--model <vendor>', 'whose GPUs the lines’ accesses are judged for').choices(MEMORY_MODEL_NAMES),
    )
    .option('--listing', 'show the compiler’s output with the lines that it came from')
    .option('--all-devices', 'time every device, and compare their outputs')
    .option('--sweep [sizes]', 'time other sizes of the picture too, such as 640x480,1920x1080', parseSizes)
    .option('--baseline <file>', 'compare with an earlier JSON report')
    .option(
      '--max-slowdown <percent>',
      'fail if it is slower than the baseline by more than this, and more than the noise',
      (text) =>
        numberIn('a percentage from 0', (value) => value >= 0 && Number.isFinite(value))(text.replace(/%$/, '')),
    )
    .action((target: string, options: Options) =>
      respond(async (engine) => {
        const { maxSlowdown, baseline, listing, report = [] } = options;
        if (maxSlowdown !== undefined && baseline === undefined)
          fail('usage', { message: '--max-slowdown has nothing to compare with.', fix: 'Add --baseline FILE.' });
        const reported = await profileAndReport(engine, await requestOf(target, options), options, report);
        return answerOf(reported, showProfile(reported.study) + showLines(reported.study, listing));
      }),
    );
}
