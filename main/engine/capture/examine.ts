/** Everything that can be said of a capture without running any of it. */
import { explainCapture } from '../../../common/capture/explain/explain.js';
import type { Capture } from '../../../common/capture/format/schema.js';
import { launchesOf, type LaunchSummary } from '../../../common/capture/views/calls.js';
import { timelineOf, type Timeline } from '../../../common/capture/views/timeline.js';
import { wasteIn } from '../../../common/capture/views/waste.js';
import type { Finding } from '../../../common/findings/finding.js';

export interface Examined {
  /** Absolute. */
  folder: string;
  capture: Capture;
  launches: LaunchSummary[];
  timeline: Timeline;
  findings: Finding[];
}

export function examine(folder: string, capture: Capture): Examined {
  const timeline = timelineOf(capture);
  const findings = [...explainCapture(capture), ...wasteIn(capture, timeline)];
  return { folder, capture, launches: launchesOf(capture), timeline, findings };
}
