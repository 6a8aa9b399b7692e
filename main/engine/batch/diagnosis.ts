/** What one run tells about the rest of its batch. */
import type { FindingCode } from '../../../common/findings/catalogue.js';
import { buildCodes } from '../../../common/findings/codes/build.js';
import type { Finding } from '../../../common/findings/finding.js';
import { peekBinding } from '../../../common/plan/infer.js';
import type { RunReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import { readSource } from '../../../common/source/read.js';

const OF_THE_REQUEST = new Set<FindingCode>([
  'usage',
  'output-unknown',
  'pass-unknown',
  'kernel-not-chosen',
  'directive-syntax',
  'binding-syntax',
  'binding-unknown-name',
  'binding-cycle',
  'argument-unbound',
  'argument-unknown',
  'argument-unsupported',
  'addon-missing',
  'opencl-missing',
  'no-device',
  'device-not-found',
  'device-unavailable',
]);

/** A `// @param` line that is more than numbers can follow the picture, and then so can a build's errors. */
const hasDefinitions = ({ passes }: RunRequest): boolean =>
  passes.some(({ source }) =>
    readSource({ text: source }).annotations.some(({ name, text }) => name === 'param' && /=.*[a-z]/.test(text)),
  );

export const failsEveryInput = (findings: Finding[], request: RunRequest): boolean =>
  findings.some(
    ({ severity, code }) =>
      severity === 'error' && (OF_THE_REQUEST.has(code) || (code in buildCodes && !hasDefinitions(request))),
  );

/** Whether a result builds on that of the page before. What repeats starts afresh with each page. */
export const carriesOver = ({ passes }: RunReport): boolean =>
  passes.some(
    (pass) =>
      (pass.repeats ?? pass.loop) === undefined &&
      pass.arguments.some(({ binding }) => peekBinding(binding)?.kind === 'previous'),
  );
