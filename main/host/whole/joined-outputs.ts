/** Which outputs of a split run are wanted whole, and where each goes. */
import { fail } from '../../../common/findings/failure.js';
import type { Job } from '../../../common/run/host-protocol.js';
import { fullNameOf, outputsToKeep, type OutputReport, type RunReport } from '../../../common/run/report.js';
import { checkHolds, checkWritable, type Writer } from '../../images/index.js';
import { describeStored, type HostStore } from '../store.js';
import type { Divided } from './division.js';
import { checkHeld, JoinedPicture, joinedShape } from './joined-picture.js';
import { JoinedTable } from './joined-table.js';
import type { Extent } from './tiles.js';
import { bytesOf } from './tiling.js';
import { countUnits, keptLoops, positionOf, type Unit } from './units.js';

/** The window can show the outputs of every pass, if each is no larger than this. */
const SHOWN_BYTES = 1 << 26;

/** Check's host is gone by the time that its outputs are saved, so they are held. */
const streams = ({ kind }: Job): boolean => kind === 'run';

const refuseUnknown = (wanted: string, outputs: { name: string }[]): never =>
  fail('output-unknown', {
    message: `The whole result has no output named ${wanted}.`,
    fix: `Name one of ${outputs.map(({ name }) => name).join(', ')}.`,
  });

/** Refuses, before any work, a result that could not be saved or held. */
export function checkDestinations(job: Job, { division, surveyed }: Divided): void {
  if (!surveyed) return;
  const { outputs, result, sample } = surveyed;
  for (const { name = result, path } of job.save ?? [{ path: undefined }]) {
    const output = outputs.find((each) => each.name === fullNameOf(name, outputs));
    // A comparison and a probe add outputs that no plan has.
    if (name && !output && !job.options?.expect && !job.request.probe) refuseUnknown(name, outputs);
    const shape = output?.shape && joinedShape(division, output.shape, sample);
    if (shape && path) checkHolds(path, shape);
    else if (output && path) checkWritable(path, 'table');
    if (shape && countUnits(division) > 1 && !(path && streams(job))) checkHeld(output.name, shape);
  }
}

export class JoinedOutputs {
  private readonly joined = new Map<string, JoinedPicture | JoinedTable>();
  /** As the first unit gave them, with the whole's shapes. */
  private listed: OutputReport[] | undefined;

  constructor(
    private readonly job: Job,
    private readonly divided: Divided,
    private readonly store: HostStore,
  ) {}

  /** `part` is the size of what the unit was given. */
  async add(unit: Unit, report: RunReport, part: Extent): Promise<void> {
    this.listed ??= this.begin(report, part);
    for (const [name, joined] of this.joined) {
      const stored = await this.store.get({ kind: 'output', run: this.job.run, name });
      if (joined instanceof JoinedTable && stored.kind === 'table')
        joined.add(positionOf(this.divided.division, unit.at), stored.table);
      else if (joined instanceof JoinedPicture && stored.kind === 'picture') await joined.add(unit, stored, part);
    }
  }

  /** Puts what is held in the store. Each writer waits for the call that saves its output. */
  finish(): { outputs: OutputReport[]; writers: [string, Writer][] } {
    const outputs = (this.listed ?? []).map((output) => {
      const joined = this.joined.get(output.name);
      const stored = joined instanceof JoinedTable ? { kind: 'table' as const, table: joined.table } : joined?.held;
      if (stored) this.store.put(output.ref, stored);
      return stored ? { ...output, info: describeStored(stored) } : output;
    });
    return {
      outputs: outputs.filter(({ name, info }) => info.kind === 'picture' || this.joined.has(name)),
      writers: this.writers,
    };
  }

  async abort(): Promise<void> {
    await Promise.all(this.writers.map(([, writer]) => writer.abort()));
  }

  private get writers(): [string, Writer][] {
    return [...this.joined.values()].flatMap((each) => (each instanceof JoinedPicture ? [...each.writers] : []));
  }

  private begin(report: RunReport, part: Extent): OutputReport[] {
    const { job, divided } = this;
    const { division, surveyed, reducer = 0 } = divided;
    // What comes before a reduction is of the last unit alone, and a tile's table of that tile.
    const early = surveyed?.passes.slice(0, reducer).map(({ reporter }) => reporter.report.name);
    const listed = report.outputs
      .filter(({ pass, info }) => !early?.includes(pass) && (info.kind === 'picture' || !division.tiles))
      .map(({ info, ...output }) => ({
        ...output,
        info: info.kind === 'table' ? info : { ...info, ...joinedShape(division, info, part) },
      }));
    const saves = (job.save ?? []).map(({ name = report.result, path, draft = path }) => ({
      name: fullNameOf(name, listed),
      path: draft,
    }));
    const named = [
      ...saves.map(({ name }) => name),
      ...(job.deliver?.keep ?? []).map((name) => fullNameOf(name, listed)),
    ];
    const unknown = named.find((name) => !listed.some((output) => output.name === name));
    if (unknown !== undefined) refuseUnknown(unknown, listed);
    const usual = outputsToKeep({ ...report, outputs: listed }, []);
    for (const output of listed) {
      const { name, info } = output;
      const isShown = !job.deliver && !job.save && info.kind === 'picture' && bytesOf(info) <= SHOWN_BYTES;
      const isUsual = usual.includes(output) && (info.kind === 'table' || !job.save);
      if (!named.includes(name) && !isUsual && !isShown) continue;
      const paths = saves.filter((each) => streams(job) && each.name === name).map(({ path }) => path);
      const axes = keptLoops(division).map(({ axis }) => axis);
      this.joined.set(
        name,
        info.kind === 'table' ? new JoinedTable(name, axes) : new JoinedPicture(name, division, paths),
      );
    }
    return listed;
  }
}
