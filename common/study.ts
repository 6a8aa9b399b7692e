import type { ProfileReport } from './profile/profile.js';
import type { TuneResult } from './tune/tune.js';

/** A profile or a tuning, with all that its report tells. A tuning's profile is of its best configuration. */
export interface Study extends ProfileReport {
  /** Missing if the starting configuration fails. */
  tuning?: TuneResult;
}

export const REPORT_FORMATS = [
  { id: 'html', name: 'Web page', endings: ['html', 'htm'] },
  { id: 'trace', name: 'Chrome trace', endings: ['trace.json', 'trace'] },
  { id: 'json', name: 'JSON', endings: ['json'] },
  { id: 'csv', name: 'CSV', endings: ['csv'] },
] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number]['id'];
