import { LRUCache } from 'lru-cache';
import { isProjectPath } from '../../../common/project/schema.js';
import type { PictureRef } from '../../../common/references.js';
import type { RunReport } from '../../../common/run/report.js';
import { Door, type Read } from './door.js';
import { readAs, readsOf, type ReadingJob } from './reads.js';

/** More than the results that a host keeps, with those that a user pins. */
const KEPT_JOBS = 64;

/** For a front end that saves long after it ran: what the work that is open now reads, and what each result did. */
export class OpenWork {
  /** The kernels and the project. */
  documents: string[] = [];
  private picture: string | undefined;
  private latest: ReadingJob | undefined;
  private readonly byRun = new LRUCache<number, ReadingJob>({ max: KEPT_JOBS });
  private readonly byHeld = new LRUCache<number, ReadingJob>({ max: KEPT_JOBS });

  opened(picture: PictureRef): void {
    if (picture.kind === 'file') this.picture = picture.path;
  }

  ran(job: ReadingJob & { report: RunReport }): void {
    this.latest = { options: this.latest?.options, ...job };
    const run = job.report.outputs.at(-1)?.ref.run;
    if (run !== undefined) this.byRun.set(run, job);
  }

  held(original: PictureRef, id: number): void {
    this.byHeld.set(id, this.makerOf(original));
  }

  reads(saved?: PictureRef): Read[] {
    return [
      ...[saved && this.makerOf(saved), this.latest].flatMap((job) => (job ? readsOf(job) : [])),
      ...[this.picture, ...this.documents].flatMap((path) => readAs('open file', path)),
    ];
  }

  door(saved?: PictureRef): Door {
    return new Door(this.reads(saved));
  }

  /** A kernel is saved over its own file, and never over the project's. */
  doorForText(path: string): Door {
    return this.documents.includes(path) && !isProjectPath(path) ? new Door() : this.door();
  }

  private makerOf(ref: PictureRef): ReadingJob | undefined {
    return ref.kind === 'output' ? this.byRun.get(ref.run) : ref.kind === 'held' ? this.byHeld.get(ref.id) : undefined;
  }
}
