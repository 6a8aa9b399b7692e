/** A run over all of an input, which may take long: what is told on the way, and how it went. */
import type { Finding } from '../findings/finding.js';
import type { Table } from '../picture.js';
import type { ViewRequest } from '../view/protocol.js';
import type { Destination } from './batch.js';
import type { RunReport } from './report.js';

/** In units: planes, volumes or tiles. */
export interface UnitProgress {
  done: number;
  total: number;
}

export interface SavedRun {
  report: RunReport;
  /** The report's, and those of saving. */
  findings: Finding[];
  written: Required<Destination>[];
}

/** Its host is gone, and with it the pictures that were not saved. */
export interface WholeRun extends SavedRun {
  /** By the outputs' names. */
  tables: Record<string, Table>;
}

/** What to measure at each point in time: a plane of an output, as the viewer names it, or a region of that. */
export interface CourseOrder {
  plane: ViewRequest<'statistics'>;
  times: number;
}

export interface ResultCourse extends Pick<RunReport, 'reads'> {
  /** By channel, then by time. */
  means: number[][];
}
