/** The report that a colleague opens and prints. */
import { basename } from 'node:path';
import { heatMap, usualPairs } from '../../../common/charts/heat-map.js';
import { element, type Content } from '../../../common/charts/markup.js';
import { samplesChart, sweepChart, timelineChart } from '../../../common/charts/profile-charts.js';
import { tableMarkup } from '../../../common/charts/table.js';
import { showBytes, showSizes } from '../../../common/sizes.js';
import type { DeviceSummary, Preview, Profile, ProfileTiming } from '../../../common/profile/profile.js';
import type { Study } from '../../../common/study.js';
import {
  devicesTable,
  overheadsOf,
  resourcesTable,
  showComparison,
  showGrowth,
  showHeadline,
  sweepTable,
  timesTable,
} from '../../../common/profile/tables.js';
import type { PassReport } from '../../../common/run/report.js';
import type { PassRequest } from '../../../common/run/request.js';
import { withBest } from '../../../common/tune/configuration.js';
import { showBest, showProgress, trialsTable } from '../../../common/tune/tables.js';
import type { TuneResult } from '../../../common/tune/tune.js';
import { formatText } from '../../../common/view/numbers.js';
import manifest from '../../../package.json' with { type: 'json' };
import { linesView } from './lines.js';
import { linesMethod, profileMethod, tuneMethod } from './method.js';
import { page } from './page.js';
import { figure, findingsSection, paragraph, section } from './parts.js';

const WIDTH = { whole: 860, half: 420 };

const abreast = (content: Content): Content => element('div', { class: 'abreast' }, content);
const facts = (pairs: [string, string][]): Content =>
  element(
    'dl',
    {},
    pairs.map(([term, text]) => [element('dt', {}, term), element('dd', {}, text)]),
  );

function pictures({ previews }: Study): Content {
  const { before, after } = previews ?? {};
  const picture = (alt: string, preview: Preview | undefined) =>
    figure(alt, preview && element('img', { alt, src: `data:image/png;base64,${preview.png}` }));
  return (before ?? after) && element('div', { class: 'pictures' }, picture('Before', before), picture('After', after));
}

function profileSections(timing: ProfileTiming, profile: Profile): Content {
  const { passes, comparison, devices, sweep } = profile;
  const isAlone = passes.length === 1;
  const samples = passes.map(({ name, kernel, samples }) => {
    const { baselineMs } = (isAlone ? comparison : comparison?.passes.find((each) => each.name === name)) ?? {};
    const plot = samplesChart(samples, isAlone ? WIDTH.whole : WIDTH.half, 140, baselineMs);
    return figure(`Samples of ${isAlone ? kernel : name}, in order`, plot);
  });
  return [
    section(
      'Times',
      tableMarkup(timesTable(timing, profile)),
      facts(overheadsOf(timing, profile).map(([name, value, remark]) => [name, `${value} (${remark})`])),
      isAlone ? samples : element('div', { class: 'pictures' }, samples),
      figure('One trip from upload to download', timelineChart(profile.timeline, WIDTH.whole)),
    ),
    section('Launches and resources', tableMarkup(resourcesTable(profile))),
    devices && section('Devices', tableMarkup(devicesTable(devices))),
    sweep &&
      section(
        'Sizes',
        paragraph(showGrowth(sweep)),
        abreast([tableMarkup(sweepTable(sweep)), sweepChart(sweep, WIDTH.half, 170)]),
      ),
  ];
}

const tuningSection = (tuning: TuneResult): Content =>
  section(
    'Tuning',
    paragraph(`${showProgress(tuning)} Each cell shows the fastest with its two values; lighter is faster.`),
    abreast(usualPairs(tuning).map((pair) => element('figure', {}, heatMap(tuning, pair)))),
    tableMarkup(trialsTable(tuning)),
  );

function deviceFacts({ name, type, vendor, platform, version, driverVersion, limits }: DeviceSummary): Content {
  return facts([
    ['Device', `${name} (${type.toUpperCase()}, ${vendor})`],
    ['Driver', `${platform.name} ${driverVersion}, ${version}`],
    ['Compute units', `${limits.computeUnits} at ${limits.clockMHz} MHz`],
    ['Memory', `${showBytes(limits.globalMemoryBytes)} global, ${showBytes(limits.localMemoryBytes)} local`],
  ]);
}

function bindingsOf({ name, kernel, arguments: rows, launch }: PassReport, isAlone: boolean): Content {
  const sizes = (['global', 'local', 'offset', 'repeat'] as const).flatMap((field) => {
    const size = launch?.[field];
    return size?.text ? [[field, 'launch', size.text, showSizes(size.value ?? []), size.origin]] : [];
  });
  const bound = rows.map((row) => [row.name, row.type, row.binding, row.resolved ?? '', row.origin]);
  const head = ['Name', 'Type', 'Binding', 'Value', 'From'];
  return [
    element('h3', {}, isAlone ? kernel : `${name}: ${kernel}`),
    tableMarkup({ head, rows: [...bound, ...sizes], words: [0, 1, 2, 3, 4] }),
  ];
}

function sourceOf({ name, file, source, defines = {}, buildOptions }: PassRequest): Content {
  const options = [...Object.entries(defines).map((pair) => `-D ${pair.join('=')}`), buildOptions].filter(Boolean);
  const lines = source.trimEnd().split(/\r\n?|\n/);
  return [
    element('h3', {}, file ? basename(file) : (name ?? 'Unsaved kernel')),
    paragraph(options.length ? `Built with ${options.join(' ')}` : '', 'muted'),
    element(
      'pre',
      {},
      lines.map((line) => element('span', {}, `${line}\n`)),
    ),
  ];
}

export function htmlReport(study: Study): string {
  const { request, device, input, passes, findings, timing, profile, tuning, lines, counting } = study;
  const steps = (tuning ? withBest(request, tuning) : request).passes.filter(({ enabled = true }) => enabled);
  const ran = passes.filter(({ skipped }) => !skipped);
  const title = steps.map(({ name, file }) => (file ? basename(file) : (name ?? ran[0]?.kernel))).join(', ');
  const picture =
    input && `${input.ref.kind === 'file' ? `${basename(input.ref.path)}, ` : ''}${formatText(input.info)}`;
  const when = `${new Date().toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  const about = [picture, device?.name, when, `Kernelscope ${manifest.version}`].filter(Boolean).join(' · ');
  return page(title, about, [
    paragraph(tuning && showBest(tuning), 'lead'),
    paragraph(timing && profile && showHeadline(timing, profile), 'lead'),
    paragraph(profile && showComparison(profile), 'lead'),
    pictures(study),
    findingsSection(findings),
    lines && counting && section('By line', linesView({ lines, counting }, study.previews?.before)),
    timing && profile && profileSections(timing, profile),
    tuning && tuningSection(tuning),
    section('Device and driver', device && deviceFacts(device)),
    section(
      'Bindings',
      ran.map((pass) => bindingsOf(pass, ran.length === 1)),
    ),
    section(
      'Source',
      steps.map(sourceOf),
      study.includes?.map(({ file, text }) => sourceOf({ file, source: text })),
    ),
    section(
      'Method',
      [...(profile ? profileMethod(profile) : []), counting && linesMethod(), tuning && tuneMethod(tuning)].map(
        (text) => paragraph(text),
      ),
    ),
  ]);
}
