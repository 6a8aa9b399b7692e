/** Everything that can be said of a capture without running any of it. */
import { explainCapture } from '../../../common/capture/explain/explain.js';
import type { Capture } from '../../../common/capture/format/schema.js';
import { launchesOf } from '../../../common/capture/views/calls.js';
import { timelineOf } from '../../../common/capture/views/timeline.js';
import { wasteIn } from '../../../common/capture/views/waste.js';

export type Examined = ReturnType<typeof examine>;

/** `folder` is absolute. */
export function examine(folder: string, capture: Capture) {
  const timeline = timelineOf(capture);
  const findings = [...explainCapture(capture), ...wasteIn(capture, timeline)];
  return { folder, capture, launches: launchesOf(capture), timeline, findings };
}
