/** Makes the gallery's pictures by running what they show, in hosts of their own, and keeps them on disk. */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeImage } from 'electron';
import { EXAMPLES } from '../../../common/examples.js';
import { Failure, unwrap } from '../../../common/findings/failure.js';
import type { PictureRef } from '../../../common/references.js';
import type { RunRequest } from '../../../common/run/request.js';
import { DeviceManager } from '../../engine/device-manager.js';
import type { Launcher } from '../../engine/launcher.js';
import { libraryEntry } from '../../engine/library.js';
import { librarySource, targetRequest } from '../../engine/target.js';
import { readText, writeText } from '../../engine/text-files.js';
import { examplePath, examplePicture } from './examples.js';
import { sketch } from './sketch.js';

const IDLE_MS = 5000;
/** A host in the background may be kept waiting. */
const TIMEOUT_SECONDS = 120;

interface Recipe {
  request: RunRequest & { input: PictureRef };
  /** The output to show, by default the result. */
  pictured?: string;
}

async function recipeOf(name: string): Promise<Recipe> {
  const example = EXAMPLES.find((each) => each.name === name);
  if (!example)
    return { request: { passes: [librarySource(name)], input: examplePicture(libraryEntry(name)!.sample) } };
  const { passes, input = examplePicture('photograph') } = await targetRequest(examplePath(name));
  return { request: { passes, input }, pictured: example.pictured };
}

export class Thumbnails {
  /** Each makes one at a time, since a run takes away the outputs of the one before. One that rests has a timer. */
  private readonly engines = new Map<DeviceManager, NodeJS.Timeout | undefined>();

  constructor(private readonly launch: Launcher) {
    app.on('will-quit', () => [...this.engines.keys()].forEach((engine) => this.end(engine)));
  }

  /** A data URL. */
  async of(name: string, mayBeMade: boolean): Promise<string | undefined> {
    const recipe = await recipeOf(name);
    const file = join(
      app.getPath('userData'),
      'thumbnails',
      hash('sha256', JSON.stringify([app.getVersion(), recipe])),
    );
    if (existsSync(file)) return readText(file);
    if (!mayBeMade) return undefined;
    const [engine, resting] = [...this.engines].find(([, timer]) => timer) ?? [
      new DeviceManager({ launcher: (options) => this.launch({ ...options, role: 'background' }) }),
    ];
    clearTimeout(resting);
    this.engines.set(engine, undefined);
    return this.make(engine, recipe, file).finally(() =>
      this.engines.set(
        engine,
        setTimeout(() => this.end(engine), IDLE_MS),
      ),
    );
  }

  private async make(engine: DeviceManager, { request, pictured }: Recipe, file: string): Promise<string> {
    const { outputs, result, findings } = await engine.run({ ...request, timeoutSeconds: TIMEOUT_SECONDS });
    const output = outputs.find(({ name }) => name === (pictured ?? result));
    if (!output) throw new Failure(findings);
    const { data, ...size } = sketch(unwrap(await engine.read(request.input)), unwrap(await engine.read(output.ref)));
    const url = nativeImage.createFromBitmap(Buffer.from(data.buffer), size).toDataURL();
    // One that cannot be kept is made again next time.
    await writeText(file, url).catch(() => undefined);
    return url;
  }

  private end(engine: DeviceManager): void {
    this.engines.delete(engine);
    void engine.dispose();
  }
}
