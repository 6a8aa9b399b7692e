/** A job for the simulator: the whole request on a crop of its picture, so that each pass gets what the one before made. */
import { note, type Finding } from '../../../../common/findings/finding.js';
import type { Picture, Rect } from '../../../../common/picture.js';
import type { Job } from '../../../../common/run/host-protocol.js';
import type { RunReport } from '../../../../common/run/report.js';
import type { RunRequest } from '../../../../common/run/request.js';
import { product } from '../../../../common/sizes.js';
import type { JobContext } from '../../pipeline/job-context.js';
import { simulatePasses, type Progress } from './simulation.js';

const CROP_SIDE = 64;
const PIPELINE_CROP_SIDE = 32;
const VOLUME_CROP_SIDE = 16;

/** From the middle, and as far past a multiple of the side as the picture is, so that a launch overhangs it alike. */
function cropOf(whole: Rect, side: number): Rect {
  const cut = (size: number): number => Math.min(size, side + (size % side));
  const [width, height] = [cut(whole.width), cut(whole.height)];
  return { x: whole.x + ((whole.width - width) >> 1), y: whole.y + ((whole.height - height) >> 1), width, height };
}

const workItemsOf = ({ passes }: RunReport): number =>
  passes.reduce((sum, { launch }) => sum + product(launch?.global.value ?? [0]), 0);

/** A launch or an argument that states the picture's size as a number would not follow a crop. */
function followsCrop(whole: RunReport, cropped: RunReport, { width, height }: Rect): boolean {
  const sizes = [width, height, width * height].map(String);
  const statesSize = cropped.passes.some((pass) =>
    pass.arguments.some(({ origin, binding }) => origin === 'stated' && sizes.includes(binding.trim())),
  );
  return cropped.ok && !statesSize && workItemsOf(cropped) < workItemsOf(whole);
}

async function chooseCrop(context: JobContext, request: RunRequest): Promise<{ whole: Rect; crop: Rect } | undefined> {
  const planOn = async (region: Rect | undefined) => {
    const ok = !!(await context.takeThrough({ ...request, region }));
    return { ...context.reporter.report, ok };
  };
  const planned = await planOn(request.region);
  if (!planned.input) return undefined;
  const { width, height, depth = 1 } = planned.input.info;
  const whole = request.region ?? { x: 0, y: 0, width, height };
  const crop = cropOf(whole, depth > 1 ? VOLUME_CROP_SIDE : planned.passes.length > 1 ? PIPELINE_CROP_SIDE : CROP_SIDE);
  const isSmaller = crop.width * crop.height < whole.width * whole.height;
  return isSmaller && followsCrop(planned, await planOn(crop), whole) ? { whole, crop } : undefined;
}

/** A mask of the crop, in its place on the whole picture. */
function embed(mask: Picture, crop: Rect, whole: Rect): Picture {
  const data = new Uint8Array(whole.width * whole.height * (mask.depth ?? 1));
  for (let row = 0; row < crop.height * (mask.depth ?? 1); row++) {
    const y = Math.floor(row / crop.height) * whole.height + crop.y - whole.y + (row % crop.height);
    data.set(mask.data.subarray(row * crop.width, (row + 1) * crop.width), y * whole.width + crop.x - whole.x);
  }
  return { ...mask, width: whole.width, height: whole.height, data };
}

function describeCoverage({ covered, skipped, isUnfinished }: Progress, crop: Rect | undefined): Finding {
  const finished = covered.filter((each) => /^all \S+ work-items of/.test(each)).length;
  const parts = finished > 1 ? [`all work-items of ${finished} passes`, ...covered.slice(finished)] : covered;
  const part = crop ? `, on a crop of ${crop.width}×${crop.height} at (${crop.x}, ${crop.y})` : '';
  const sought =
    process.env.OCLGRIND_UNINITIALIZED === '1'
      ? 'races, divergent barriers and uninitialised reads'
      : 'races and divergent barriers';
  const sentences = [
    covered.length && `Oclgrind looked for ${sought} in ${parts.join(' and ')}${part}.`,
    skipped.length && `The simulator did not run ${skipped.join(', ')}.`,
    'The other checks covered the whole launch.',
  ];
  return note('check-coverage', {
    message: sentences.filter(Boolean).join(' '),
    fix: crop
      ? 'To simulate another part of the picture, check a region.'
      : isUnfinished
        ? 'Check a small region, and write sizes in terms of width and height so that they follow it.'
        : 'Nothing.',
  });
}

/** Its results are only the masks that its findings point to. */
export async function simulate(context: JobContext, { request, run }: Job): Promise<void> {
  const { whole, crop } = (await chooseCrop(context, request)) ?? {};
  const progress: Progress = { covered: [], skipped: [], isUnfinished: false, isCropped: !!crop, spentMs: 0 };
  const cropped = { ...request, region: crop ?? request.region };
  await context.takeThrough(cropped, (passes) => simulatePasses(passes, progress), { exactSizes: true });
  const { findings } = context.reporter.report;
  const results = context.host.store.resultsOf(run);
  const masks = new Map(results);
  results.clear();
  for (const finding of findings) {
    const mask = finding.pixels && masks.get(finding.pixels.name);
    const fits =
      mask?.kind === 'picture' && (!crop || (mask.picture.width === crop.width && mask.picture.height === crop.height));
    if (fits)
      results.set(finding.pixels!.name, crop && whole ? { ...mask, picture: embed(mask.picture, crop, whole) } : mask);
    else delete finding.pixels;
  }
  if (progress.covered.length || progress.skipped.length) findings.push(describeCoverage(progress, crop));
}
