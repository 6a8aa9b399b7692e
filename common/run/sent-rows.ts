/**
 * The rows of the argument tables are most of a report, and stay the same objects while a plan is kept. So a host
 * leaves out those that it has sent before. Each side has one of these, which sees every message in order.
 */
import type { ArgumentRow, PassReport } from './report.js';

type WithRows = Pick<PassReport, 'arguments'>;
type PackedPass<Pass> = Omit<Pass, 'arguments'> & { arguments: (ArgumentRow | null)[] };
export type Packed<Report extends { passes: WithRows[] }> = Omit<Report, 'passes'> & {
  passes: PackedPass<Report['passes'][number]>[];
};

export class SentRows {
  private readonly byPass: ArgumentRow[][] = [];

  /** `first` is the place of the report's first pass. */
  pack<Report extends { passes: WithRows[] }>(report: Report, first = 0): Packed<Report> {
    const passes = report.passes.map((pass, index) => {
      const known = this.byPass[first + index];
      this.byPass[first + index] = pass.arguments;
      return {
        ...(pass as Report['passes'][number]),
        arguments: pass.arguments.map((row, at) => (row === known?.[at] ? null : row)),
      };
    });
    return { ...report, passes };
  }

  unpack<Pass extends PackedPass<object>>({ passes }: { passes: Pass[] }, first = 0) {
    return passes.map((pass, index) => {
      const rows = pass.arguments.map((row, at) => row ?? this.byPass[first + index]![at]!);
      this.byPass[first + index] = rows;
      return { ...pass, arguments: [...rows] };
    });
  }
}
