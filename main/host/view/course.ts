/** A region's mean at each point in time. It holds one plane at once, and of a tiled file reads only the region's tiles. */
import { fail } from '../../../common/findings/failure.js';
import type { ViewRequest } from '../../../common/view/protocol.js';
import { checkMeasurable, projectFile } from './planes.js';
import { slideAt } from './pyramid.js';
import { boundsOf } from './raster.js';
import type { Reading } from './reading.js';
import { stacked } from './sections.js';
import { measure } from './statistics.js';

export async function readCourse(
  { ref, section, rect }: ViewRequest<'course'>,
  reading: Reading,
): Promise<Float64Array[]> {
  if (ref.kind !== 'file')
    fail('view-refused', { message: 'Only a file has a time axis.', fix: 'Open a time series.' });
  const slide = await slideAt(reading, ref);
  if (slide) checkMeasurable(rect ?? boundsOf(slide.info));
  const dataset = await reading.store.dataset(ref);
  const { slope = 1, intercept = 0 } = dataset.rescale ?? {};
  const { times = 1, channels } = dataset.shapeOf({ ...ref.part, time: undefined });
  const means = Array.from({ length: channels }, () => new Float64Array(times));
  for (let time = 0; time < times; time++) {
    reading.endIfWithdrawn();
    const part = { ...ref.part, time, rect };
    const plane = section === 'max' ? await projectFile(dataset, part) : stacked(await dataset.read(part));
    const statistics = await reading.inSlices(measure(plane, boundsOf(plane)));
    statistics.channels.forEach(({ mean }, channel) => (means[channel]![time] = mean * slope + intercept));
  }
  return means;
}
