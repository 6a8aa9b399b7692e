/** A region's mean in a result at each point in time. Only one point's result is held at once. */
import { Failure, unwrap } from '../../common/findings/failure.js';
import type { RunRequest } from '../../common/run/request.js';
import type { CourseOrder, ResultCourse } from '../../common/run/whole.js';
import type { DeviceManager } from './device-manager.js';
import { explainEnding } from './endings.js';
import { inOwnHost, type WholeRunOptions } from './whole-run.js';

export function runCourse(
  engine: DeviceManager,
  request: RunRequest,
  { plane, times }: CourseOrder,
  { signal, onProgress }: Omit<WholeRunOptions, 'spared'>,
): Promise<ResultCourse> {
  return inOwnHost(engine, signal, async (host) => {
    const course: ResultCourse = { means: [], reads: [] };
    for (let time = 0; time < times; time++) {
      onProgress({ done: time, total: times });
      const run = time + 1;
      const report = await host.perform({ kind: 'run', run, request: { ...request, at: { ...request.at, time } } });
      if (!report.ok) throw new Failure(report.findings.filter(({ severity }) => severity === 'error'));
      if (!time) course.reads = report.reads;
      const ref = plane.ref.kind === 'output' ? { ...plane.ref, run } : plane.ref;
      const measured = await host.calls.statistics({ ...plane, ref }).catch(async (thrown: unknown) => {
        throw host.alive ? thrown : new Failure([explainEnding(await host.ended, 'preparing')]);
      });
      const { channels } = unwrap(measured);
      channels.forEach(({ mean }, channel) => (course.means[channel] ??= []).push(mean));
    }
    return course;
  });
}
