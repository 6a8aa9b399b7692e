/** The option `--report`, which `profile` and `tune` share. */
import type { Command } from 'commander';
import type { ReportedStudy } from '../engine/reports.js';
import { reportObject } from '../export/report/index.js';
import type { Answer } from './answer.js';
import { each } from './option-values.js';

export interface ReportOptions {
  report?: string[];
}

export const addReports = (command: Command): Command =>
  command.option('--report <file>', 'write a report: .html, .json, .csv or .trace.json', each(String));

export function answerOf({ study, written, failures }: ReportedStudy, text: string): Answer {
  const { ok, findings, sources, ...details } = reportObject(study);
  return {
    findings: [...study.findings, ...failures],
    text: text + written.map((path) => `Wrote ${path}\n`).join(''),
    details: { ...details, written },
  };
}
