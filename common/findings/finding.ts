import type { OutputRef } from '../references.js';
import { usualFix, type FindingCode } from './catalogue.js';

export type Severity = 'error' | 'warning' | 'note';
export type LaunchField = 'global' | 'local' | 'offset';

/** Replaces text in the user's source. Lines and columns count from 1, and the end is not included. */
export interface TextEdit {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  text: string;
}

/** A fix that needs no thought, which the window applies on one click. An empty text goes back to inference. */
export type Remedy = { label: string } & (
  | { kind: 'bind'; argument: string; binding: string }
  | { kind: 'launch'; field: LaunchField | 'round'; value: string }
  | { kind: 'edit'; edits: TextEdit[] }
  /** These two only open a field, since the value is the user's to give. */
  | { kind: 'define'; name: string }
  | { kind: 'include-folder' }
);

/** A captured call that a finding is about, or a caller of the function that made it. */
export interface CallPlace {
  /** Its place among the capture's calls, from 0. */
  call: number;
  name: string;
  /** What it has to do with the finding, such as `src is created`. */
  role: string;
  /** In the program's own source, where that is known. */
  file?: string;
  line?: number;
}

export interface Finding {
  severity: Severity;
  code: FindingCode;
  /** What happened, with the numbers. */
  message: string;
  /** What to do. */
  fix: string;
  /** Left out for a kernel that has no file. */
  file?: string;
  pass?: string;
  line?: number;
  column?: number;
  argument?: string;
  launch?: LaunchField;
  /** The global ids of one in which it happens, and its slice where the pass runs on each. */
  workItem?: { ids: number[]; slice?: number };
  /** How often it happened, where one finding stands for many. */
  count?: number;
  /** A mask that is non-zero at the pixels concerned. */
  pixels?: OutputRef;
  remedy?: Remedy;
  /** How many of the argument's values are not what a captured program got, and by how much at most. */
  difference?: { values: number; largest: number };
  /** The one to mend comes first. */
  calls?: CallPlace[];
}

/** Without a `fix`, a finding gets the one that its code has in the catalogue. */
export type FindingDetails = Omit<Finding, 'severity' | 'code' | 'fix'> & { fix?: string };

const withSeverity =
  (severity: Severity) =>
  (code: FindingCode, { message, fix = usualFix(code), ...details }: FindingDetails): Finding => ({
    severity,
    code,
    message,
    fix,
    ...details,
  });

export const error = withSeverity('error');
export const warning = withSeverity('warning');
export const note = withSeverity('note');

export const hasErrors = (findings: readonly Finding[]): boolean =>
  findings.some((finding) => finding.severity === 'error');

export const SEVERITIES: Severity[] = ['error', 'warning', 'note'];

export const worstFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
