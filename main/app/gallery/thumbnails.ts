/** Makes the gallery's pictures by running what they show, in a host of their own, and keeps them on disk. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeImage } from 'electron';
import { EXAMPLES } from '../../../common/examples.js';
import { Failure, unwrap } from '../../../common/findings/failure.js';
import type { SampleName } from '../../../common/library.js';
import type { HeldRef } from '../../../common/references.js';
import type { RunRequest } from '../../../common/run/request.js';
import { DeviceManager } from '../../engine/device-manager.js';
import type { Launcher } from '../../engine/launcher.js';
import { libraryEntry } from '../../engine/library.js';
import { librarySource, targetRequest } from '../../engine/target.js';
import { readText, writeText } from '../../engine/text-files.js';
import { examplePath } from './examples.js';
import { SAMPLES } from './samples.js';
import { sketch } from './sketch.js';

const IDLE_MS = 5000;

interface Studio {
  engine: DeviceManager;
  samples: Partial<Record<SampleName, HeldRef>>;
}

interface Subject {
  request: RunRequest;
  /** The input, unless the request has its own. */
  sample: SampleName;
  pictured?: string;
}

async function subjectNamed(name: string): Promise<Subject> {
  const example = EXAMPLES.find((each) => each.name === name);
  if (!example) return { request: { passes: [librarySource(name)] }, sample: libraryEntry(name)!.sample };
  const { passes, input } = await targetRequest(examplePath(name));
  return { request: { passes, input }, sample: 'photograph', pictured: example.pictured };
}

export class Thumbnails {
  private studio?: Studio;
  private idle?: NodeJS.Timeout;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly launch: Launcher) {
    app.on('will-quit', () => this.rest());
  }

  /** A data URL. */
  async of(name: string): Promise<string> {
    const subject = await subjectNamed(name);
    const recipe = JSON.stringify([app.getVersion(), subject]);
    const file = join(app.getPath('userData'), 'thumbnails', createHash('sha256').update(recipe).digest('hex'));
    return existsSync(file) ? readText(file) : this.inTurn(() => this.make(subject, file));
  }

  /** A run takes away the outputs of the one before. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(() => clearTimeout(this.idle)).then(work);
    this.queue = done.catch(() => undefined).then(() => (this.idle = setTimeout(() => this.rest(), IDLE_MS)));
    return done;
  }

  private async make({ request, sample, pictured }: Subject, file: string): Promise<string> {
    const { engine, samples } = (this.studio ??= {
      engine: new DeviceManager({ launcher: (options) => this.launch({ ...options, role: 'aside' }) }),
      samples: {},
    });
    const input = request.input ?? (samples[sample] ??= engine.holdPixels(SAMPLES[sample]()));
    const { outputs, result, findings } = await engine.run({ ...request, input });
    const output = outputs.find(({ name }) => name === (pictured ?? result));
    if (!output) throw new Failure(findings);
    const { width, height, data } = sketch(unwrap(await engine.read(input)), unwrap(await engine.read(output.ref)));
    const url = nativeImage.createFromBitmap(Buffer.from(data.buffer), { width, height }).toDataURL();
    // One that cannot be kept is made again next time.
    await writeText(file, url).catch(() => undefined);
    return url;
  }

  private rest(): void {
    void this.studio?.engine.dispose();
    this.studio = undefined;
  }
}
