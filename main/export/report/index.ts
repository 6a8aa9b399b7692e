/** A profile and a tuning as the text of a file. */
import { fail } from '../../../common/findings/failure.js';
import { REPORT_FORMATS, type ReportFormat, type Study } from '../../../common/study.js';
import { csvReport } from './csv.js';
import { htmlReport } from './html.js';
import { reportObject } from './json.js';
import { traceReport } from './trace.js';

export { parseBaseline, reportObject } from './json.js';

const WRITERS: Record<ReportFormat, (study: Study) => string> = {
  html: htmlReport,
  json: (study) => `${JSON.stringify(reportObject(study), undefined, 2)}\n`,
  csv: csvReport,
  trace: traceReport,
};

export function reportFormatOf(path: string): ReportFormat {
  const format = REPORT_FORMATS.find(({ endings }) => endings.some((end) => path.toLowerCase().endsWith(`.${end}`)));
  if (format) return format.id;
  fail('format-unwritable', {
    message: `Cannot write ${path}: its ending is not that of a report.`,
    fix: `End its name in one of ${REPORT_FORMATS.map(({ endings }) => `.${endings[0]}`).join(', ')}.`,
  });
}

export const reportText = (study: Study, format: ReportFormat): string => WRITERS[format](study);
