import type { Finding } from '../../common/findings/finding.js';

/** The findings that fail a command or a call: errors and, for Check, warnings too. */
export const failingOf = (findings: Finding[], { isCheck }: { isCheck?: boolean }): Finding[] =>
  findings.filter(({ severity }) => severity === 'error' || (isCheck && severity === 'warning'));
