/** Makes the gallery's pictures by running what they show, in a host of their own, and keeps them on disk. */
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { app, nativeImage } from 'electron';
import pLimit from 'p-limit';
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
  private engine?: DeviceManager;
  private idle?: NodeJS.Timeout;
  /** A run takes away the outputs of the one before. */
  private readonly inTurn = pLimit(1);

  constructor(private readonly launch: Launcher) {
    app.on('will-quit', () => this.endHost());
  }

  /** A data URL. */
  async of(name: string): Promise<string> {
    const recipe = await recipeOf(name);
    const file = join(
      app.getPath('userData'),
      'thumbnails',
      hash('sha256', JSON.stringify([app.getVersion(), recipe])),
    );
    if (existsSync(file)) return readText(file);
    return this.inTurn(() => {
      clearTimeout(this.idle);
      return this.make(recipe, file).finally(() => (this.idle = setTimeout(() => this.endHost(), IDLE_MS)));
    });
  }

  private async make({ request, pictured }: Recipe, file: string): Promise<string> {
    const engine = (this.engine ??= new DeviceManager({
      launcher: (options) => this.launch({ ...options, role: 'aside' }),
    }));
    const { outputs, result, findings } = await engine.run(request);
    const output = outputs.find(({ name }) => name === (pictured ?? result));
    if (!output) throw new Failure(findings);
    const { data, ...size } = sketch(unwrap(await engine.read(request.input)), unwrap(await engine.read(output.ref)));
    const url = nativeImage.createFromBitmap(Buffer.from(data.buffer), size).toDataURL();
    // One that cannot be kept is made again next time.
    await writeText(file, url).catch(() => undefined);
    return url;
  }

  private endHost(): void {
    void this.engine?.dispose();
    this.engine = undefined;
  }
}
