/** A capture's report files. */
import { join } from 'node:path';
import { MANIFEST_FILE, type Capture } from '../../../common/capture/format/schema.js';
import { fail } from '../../../common/findings/failure.js';
import type { Finding } from '../../../common/findings/finding.js';
import { capturePage, captureTrace } from '../../export/report/capture.js';
import { Door } from '../door/door.js';
import { writeText } from '../text-files.js';

export function checkCaptureReports(paths: readonly string[]): void {
  const odd = paths.find((path) => !/\.(html?|trace\.json)$/i.test(path));
  if (odd)
    fail('format-unwritable', {
      message: `Cannot write ${odd}: its ending is not that of a capture’s report.`,
      fix: 'End its name in .html or .trace.json.',
    });
}

export async function writeCaptureReport(
  path: string,
  folder: string,
  capture: Capture,
  findings: Finding[],
): Promise<void> {
  checkCaptureReports([path]);
  const door = new Door(
    [MANIFEST_FILE, ...Object.keys(capture.texts)].map((each) => ({
      path: join(folder, each),
      role: 'a part of the capture',
    })),
  );
  await door.write(path, (to) =>
    writeText(to, /\.json$/i.test(path) ? captureTrace(capture) : capturePage(capture, findings)),
  );
}
