import { writeSync } from 'node:fs';
import { PRINT_MARKS } from '../../../common/run/host-protocol.js';
import { flushOutput } from '../../opencl/process.js';

/** Drivers print on the process's own standard output. Marks in it tell the device manager what to keep. */
export class Printing {
  private marked = false;

  /** Call it before launching a kernel that prints. */
  expect(keep: boolean): void {
    this.mark(keep ? PRINT_MARKS.keep : PRINT_MARKS.drop);
    this.marked = true;
  }

  /** Whether there is an end mark to wait for: a job's reply travels apart, and may overtake what was printed. */
  finish(): boolean {
    if (this.marked) this.mark(PRINT_MARKS.end);
    return this.marked;
  }

  private mark(mark: string): void {
    flushOutput();
    writeSync(1, mark);
  }
}
