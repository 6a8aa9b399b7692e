import { describe, expect, test } from 'vitest';
import { adviseOnPass, adviseOnWhole } from '../../common/profile/advice.ts';
import { readSource } from '../../common/source/read.ts';
import { picture, startEngine } from '../engine/engine.js';
import { instant, source } from './kernels.js';

const { engine, requestOf, run } = startEngine();
const input = engine.holdPixels(picture(96, 64));
const profile = (text, settings, options) =>
  engine.profile(requestOf(text, { input, ...settings }), { seconds: 0.1, ...options });
const churn = (steps) => ({ kernel: 'churn', bindings: { steps: `${steps}` } });
const codesOf = ({ findings }) => findings.map(({ code }) => code);

describe('one kernel', async () => {
  const report = await profile(`// @require width * height != 64 * 32\n${source()}`, churn(20), {
    sweep: true,
    allDevices: true,
    previews: true,
  });
  const { timing } = report;
  const [pass] = report.profile.passes;

  test('the figures are those of its samples', () => {
    expect(report.ok).toBe(true);
    expect(pass.samples).toHaveLength(timing.kernelMs.count);
    expect(timing.kernelMs.min).toBe(Math.min(...pass.samples));
    expect(timing.kernelMs.min).toBeGreaterThan(0);
    expect(report.profile.sampling.clockScale).toBe(1);
    expect(pass.megapixelsPerSecond).toBeCloseTo((96 * 64) / timing.kernelMs.median / 1e3);
  });

  test('bytes are counted for each argument, and held against the copy speed', () => {
    expect(pass.traffic).toEqual([
      { argument: 'src', readBytes: 6144, writtenBytes: 0 },
      { argument: 'dst', readBytes: 0, writtenBytes: 6144 },
    ]);
    expect(pass.gigabytesPerSecond).toBeCloseTo(12288 / timing.kernelMs.median / 1e6);
    expect(pass.shareOfCopy).toBeCloseTo(pass.gigabytesPerSecond / report.profile.copy.gigabytesPerSecond, 6);
    expect(report.profile).toMatchObject({ uploadBytes: 6144, downloadBytes: 6144 });
  });

  test('the timeline goes from upload to download', () => {
    const { timeline } = report.profile;
    expect(timeline.map(({ kind, name }) => `${kind} ${name}`)).toEqual(['upload src', 'kernel churn', 'download dst']);
    for (const [i, { queued, submitted, started, ended }] of timeline.entries()) {
      expect([queued, submitted, started, ended]).toEqual([queued, submitted, started, ended].sort((a, b) => a - b));
      expect(started).toBeGreaterThanOrEqual(timeline[i - 1]?.ended ?? 0);
    }
  });

  test('a sweep times smaller and larger pictures', () => {
    const { sweep } = report.profile;
    expect(sweep.map(({ width, height }) => `${width}x${height}`)).toEqual(['32x32', '64x32', '96x64', '192x128']);
    // The kernel refuses just one of the sizes, so it was given them.
    expect(sweep.map(({ kernelMs, failure }) => failure?.code ?? typeof kernelMs.median)).toEqual([
      'number',
      'requirement-not-met',
      'number',
      'number',
    ]);
  });

  test('its own device is in the table of devices, and there are previews', () => {
    const own = report.profile.devices.find(({ device }) => device.index === report.device.index);
    expect(own.kernelMs).toEqual(timing.kernelMs);
    expect(report.previews.after).toMatchObject({ width: 96, height: 64, png: expect.stringMatching(/^iVBORw0KGgo/) });
  });

  test('a slower kernel fails a limit on slowdown, and its output has changed', async () => {
    const slower = await profile(source(), churn(21), { baseline: instant(report), maxSlowdown: 50 });
    expect(slower.profile.comparison).toMatchObject({ verdict: 'slower', outputChanged: true });
    expect(codesOf(slower)).toEqual(expect.arrayContaining(['slower-than-baseline', 'baseline-output-changed']));
    expect(slower.ok).toBe(false);
  });

  test('another part of the picture is not compared with it', async () => {
    const region = { x: 0, y: 0, width: 96, height: 8 };
    const part = await profile(source(), { ...churn(20), region }, { baseline: report });
    expect(part.profile.comparison).toBeUndefined();
    expect(part.findings.at(-1).message).toContain('on 96×64 grey u8, and this on 96×8 grey u8');
  });

  test('advice follows the figures', () => {
    const { kernels } = readSource({ text: source() });
    const advice = (name, figures, wholeMs = 1) => {
      const timed = { ...pass, kernelMs: { median: 1 }, shareOfCopy: 0.1, preferredMultiple: 8, bytes: 0, ...figures };
      const evidence = {
        ...report,
        device: { limits: { computeUnits: 1 } },
        timing: { kernelMs: { median: wholeMs } },
      };
      const found = adviseOnPass(
        timed,
        kernels.find((kernel) => kernel.name === name),
        evidence,
      );
      return found.map(({ code }) => code);
    };
    expect(advice('wave', { local: [3, 1] })).toEqual(['local-size-poor-multiple', 'doubles-slipped-in']);
    expect(advice('third', { local: [96, 8] })).toEqual([]);
    expect(advice('wave', { shareOfCopy: 0.8 })).toEqual(['near-copy-speed']);
    expect(advice('wave', {}, 11)).toEqual([]);
    const outweighed = (uploadMs) => {
      const findings = adviseOnWhole({ ...report, timing: { kernelMs: { median: 2 }, uploadMs, downloadMs: 1 } });
      return codesOf({ findings }).includes('transfers-outweigh-kernel');
    };
    expect([0.5, 1.5].map(outweighed)).toEqual([false, true]);
  });
});

test('each pass of a pipeline is timed, and one that repeats counts every launch', async () => {
  const text = source(
    ...['pass first churn', 'arg steps = 1'],
    ...['pass down halve', 'arg src = previous(dst)', 'arg changed = output(1)', 'repeat 20 while changed'],
    ...['pass last wave', 'arg src = first.dst'],
  );
  const report = await profile(text);
  const { passes, samples } = report.profile;
  expect(passes.map(({ name, launches }) => `${name} ${launches}`)).toEqual(['first 1', 'down 8', 'last 1']);
  expect(samples[2]).toBeCloseTo(passes[0].samples[2] + passes[1].samples[2] + passes[2].samples[2], 9);
  expect(passes[1].bytes).toBe(8 * (3 * 6144 + 4));
  expect(report.profile.downloadBytes).toBe(4 * 6144);
});

test('a launch of one group gets advice, in its pass', async () => {
  const text = source('pass only wave', 'global 96, 8', 'local 96, 8');
  const report = await profile(text, { region: { x: 0, y: 0, width: 96, height: 8 } });
  expect(report.device.limits.computeUnits, 'the tests need two cores').toBeGreaterThan(1);
  expect(report.findings.filter(({ pass }) => pass === 'only')).toMatchObject([
    { code: 'too-small-to-fill-device', message: expect.stringContaining('makes 1 work-group,') },
    { code: 'doubles-slipped-in', line: 16 },
  ]);
});

test('a kernel that works in place gets its input back before each sample', async () => {
  // It crashes on what it leaves behind.
  const on = (value) => profile(source(), { kernel: 'once', input: picture(96, 64, { valueAt: () => value }) });
  expect(codesOf(await on(1))).toEqual(['kernel-crashed']);
  expect((await on(0)).ok).toBe(true);
});

test('a crash is a finding, and leaves the open work alone', async () => {
  const before = await run(source(), { input, ...churn(0) });
  const report = await profile(source(), { kernel: 'stray', bindings: { away: '1 << 44' } });
  expect(report).toMatchObject({ ok: false, findings: [{ code: 'kernel-crashed' }] });
  expect(report.timing).toBeUndefined();
  expect(await before.values()).toHaveLength(6144);
});

test('a pass that runs on each slice is counted over the whole volume', async () => {
  const report = await profile(source(), { ...churn(2), input: picture(16, 8, { depth: 5 }) });
  const [pass] = report.profile.passes;
  expect(pass).toMatchObject({ launches: 5, bytes: 2 * 640 });
  expect(report.profile).toMatchObject({ uploadBytes: 640, downloadBytes: 640 });
  expect(pass.megapixelsPerSecond).toBeCloseTo(640 / report.timing.kernelMs.median / 1e3);
});
