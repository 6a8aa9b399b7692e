/** What the main process does for each of the page's calls. */
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { nativeTheme } from 'electron';
import { attempt, Failure, unwrap, type Outcome } from '../../common/findings/failure.js';
import type { HeldRef, PictureRef } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import type { ReadingJob } from '../engine/door/reads.js';
import { listLibrary } from '../engine/library.js';
import { withBestProfiled, writeReports } from '../engine/reports.js';
import { writeText } from '../engine/text-files.js';
import type { AppParts } from './app-parts.js';
import { batchHandlers } from './batches.js';
import { captureHandlers } from './captures.js';
import { holdClipboard, lastPaste } from './clipboard.js';
import { commandLineFiles } from './command-line.js';
import { dialogHandlers } from './dialogs.js';
import { copyExample, examplePicture } from './gallery/examples.js';
import { Thumbnails } from './gallery/thumbnails.js';
import type { Handlers } from './gate.js';
import { showMenu } from './menu.js';
import { wholeRunHandlers } from './whole-runs.js';
import { workFileHandlers } from './work-files.js';

/** A finding may lead the user into a header, to edit it. An include of any other kind of file opens nothing to the page. */
const HEADER = /\.(h|hh|hpp|hxx|c|cl|clh|ocl|opencl|cuh|inc|inl|def)$/i;

export function windowApi(parts: AppParts): Handlers {
  const { engine, hosts, window, chosen, work } = parts;
  const thumbnails = new Thumbnails(hosts.launch);
  const save = (picture: PictureRef, path: string) =>
    attempt(async () =>
      unwrap(await work.door(picture).write(chosen.admitExport(path), (to) => engine.save(picture, to))),
    );
  const noted = (job: ReadingJob) => (report: RunReport) => {
    work.ran({ ...job, report });
    for (const { path } of report.reads) if (HEADER.test(path)) chosen.add(path);
    return report;
  };
  let sample: Outcome<HeldRef> | undefined;

  return {
    devices: () => engine.devices(),
    plan: (request) => engine.plan(request).then(noted({ request })),
    run: (request) => engine.run(request).then(noted({ request })),
    check: (request, options) => engine.check(request, options).then(noted({ request, options })),
    trace: (request, options) => engine.trace(request, options),
    stop: () => engine.stop(),
    hurry: (seconds) => engine.hurry(seconds),
    open(picture) {
      work.opened(picture);
      return engine.open(picture);
    },
    async hold(picture) {
      const held = await engine.hold(picture);
      if (held.ok) work.held(picture, held.value.id);
      return held;
    },
    release: (picture) => engine.release(picture),
    save,

    ready() {
      hosts.serve(window.page);
      const files = commandLineFiles();
      for (const file of files) chosen.add(file);
      return files;
    },
    ...dialogHandlers(window.frame, chosen),
    library: listLibrary,
    profile: (request, options) => engine.profile(request, options),
    async tune(request, options) {
      const tuned = await engine.tune(request, options, (tuning) => window.send({ kind: 'tune-progress', tuning }));
      if (tuned.tuning) window.send({ kind: 'tune-progress', tuning: tuned.tuning });
      return withBestProfiled(engine, tuned, true);
    },
    writeReport: (study, path) =>
      attempt(async () => {
        const { failures } = await writeReports(study, [chosen.admitExport(path)], work.reads());
        if (failures.length) throw new Failure(failures);
      }),
    ...workFileHandlers(parts),
    example: (name) => attempt(() => copyExample(name)),
    thumbnail: (name, mayBeMade) => attempt(() => thumbnails.of(name, mayBeMade)),
    ...batchHandlers(parts),
    ...wholeRunHandlers(parts),
    ...captureHandlers(parts),
    writeCsv(path, rows) {
      // Escaping every cell would turn negative numbers into text.
      const text = stringify(rows, { header: true, cast: { string: (value) => ({ value, escape_formulas: true }) } });
      return attempt(() => work.door().write(chosen.admitExport(path), (to) => writeText(to, text)));
    },
    holdCapture: (rect) => attempt(async () => engine.holdPixels(await window.capture(rect))),
    exportHostCode: (request, to, within) =>
      attempt(() => {
        chosen.admit(join(within, to));
        return engine.exportHostCode(request, to, { within, suffix: `-${to}` });
      }),
    holdSample: async () => (sample?.ok ? sample : (sample = await engine.hold(examplePicture('balloons')))),
    holdClipboard: () => attempt(() => holdClipboard(engine)),
    holdLastPaste: () => engine.hold({ kind: 'file', path: lastPaste() }),

    setMenu: (items) => showMenu(items, (id) => window.send({ kind: 'command', id })),
    setTheme: (theme) => void (nativeTheme.themeSource = theme),
    guardClosing: () => void (window.guarded = true),
    close: () => window.close(),
  };
}
