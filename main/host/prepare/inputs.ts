/** The pictures of one run. Each file is read once, so that all passes see the same contents, and is noted. */
import { dirname } from 'node:path';
import { pictureIn } from '../../../common/bindings/binding.js';
import { checkRegion } from '../../../common/boxes.js';
import { attempt, fail, type Outcome } from '../../../common/findings/failure.js';
import { nameOfOutput, type OutputId } from '../../../common/ids.js';
import { shapeOf, type Rect } from '../../../common/picture.js';
import { peekBinding, type ChosenBindings } from '../../../common/plan/infer.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import type { OutputRef, PictureInfo, PictureRef } from '../../../common/references.js';
import type { FileRead, RunReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import { isPattern, pairedPath } from '../../images/patterns.js';
import { stateOf } from '../../files/stamp.js';
import { asPicture, describePicture, keyOfFile, type HostStore, type Stored, type StoredPicture } from '../store.js';

function sourceOf(ref: PictureRef, info: PictureInfo, region?: Rect): PictureSource {
  const { width, height } = region ?? info;
  return { ref, region, rescale: info.rescale, shape: { ...shapeOf(info), width, height } };
}

export class Inputs {
  /** The request's picture, whole. */
  input: RunReport['input'];
  readonly reads: FileRead[] = [];
  private readonly stamps = new Map<string, string>();
  private readonly files = new Map<string, Stored>();

  constructor(
    private readonly store: HostStore,
    private readonly run: number,
    private readonly request: RunRequest,
  ) {}

  refOf(id: OutputId): OutputRef {
    return { kind: 'output', run: this.run, name: nameOfOutput(id) };
  }

  async get(ref: PictureRef | OutputId): Promise<Stored> {
    if (ref.kind !== 'file') return this.store.get(ref.kind === 'earlier' ? this.refOf(ref) : ref);
    const known = this.files.get(keyOfFile(ref));
    if (known) return known;
    // The window goes on with a picture that has been moved away. A program would not know that it did.
    if (!this.noteRead(ref.path) && !this.request.preview) this.store.forget(ref);
    const stored = await this.store.picture(ref);
    this.files.set(keyOfFile(ref), stored);
    return stored;
  }

  async picture(ref: PictureRef | OutputId): Promise<StoredPicture> {
    return asPicture(await this.get(ref));
  }

  /** Gives the file's stamp. */
  noteRead(path: string, whenRead?: string): string {
    const stamp = this.stamps.get(path) ?? whenRead ?? stateOf(path).stamp;
    if (!this.stamps.has(path)) this.reads.push({ path, stamp });
    this.stamps.set(path, stamp);
    return stamp;
  }

  async openInput(): Promise<PictureSource | undefined> {
    const { input: ref, region } = this.request;
    if (!ref) return undefined;
    const info = describePicture(await this.picture(ref));
    this.input = { ref, info };
    if (region) checkRegion(info, region);
    return sourceOf(ref, info, region);
  }

  /** The pictures of `file(…)` bindings. A path in a source's comment starts from the source's folder. */
  async openFiles(bindings: ChosenBindings, sourceFile?: string): Promise<Map<string, Outcome<PictureSource>>> {
    const files = new Map<string, Outcome<PictureSource>>();
    for (const [name, { text, origin }] of bindings) {
      const binding = text.includes('file') ? pictureIn(peekBinding(text)) : undefined;
      if (binding?.kind !== 'file') continue;
      const folder = origin === 'source' && sourceFile ? dirname(sourceFile) : (this.request.folder ?? '.');
      files.set(name, await attempt(() => this.openFile(binding.path, folder)));
    }
    return files;
  }

  private async openFile(path: string, folder: string): Promise<PictureSource> {
    const [{ region }, whole] = [this.request, this.input?.info];
    const ref = await this.pairedRef(path, folder);
    const info = describePicture(await this.picture(ref));
    // A second picture of the input's size is cut to the same region, so that their pixels still meet.
    return sourceOf(ref, info, whole?.width === info.width && whole.height === info.height ? region : undefined);
  }

  /** A path may follow the input's, as `{name}_mask.tif` does. */
  private async pairedRef(path: string, folder: string): Promise<PictureRef> {
    const { input } = this;
    if (!isPattern(path)) return this.samePage({ kind: 'file', path: pairedPath(path, undefined, folder) });
    if (input?.ref.kind !== 'file') {
      fail('input-missing', {
        message: `${path} follows the input's name, and the input is no file.`,
        fix: 'Open a picture file, or give the path in full.',
      });
    }
    const { page = 0 } = input.ref;
    const paired = pairedPath(path, { path: input.ref.path, page, pages: input.info.pages }, folder);
    return this.samePage({ kind: 'file', path: paired }, true);
  }

  /** The page of a file that goes with the input's. A single picture goes with them all. */
  async samePage(ref: PictureRef, isPaired = false): Promise<PictureRef> {
    const { input } = this;
    if (ref.kind !== 'file' || ref.page !== undefined || input?.ref.kind !== 'file') return ref;
    if (input.info.pages === 1 && !isPaired) return ref;
    const { pages } = await this.picture(ref);
    if (pages === 1) return ref;
    if (pages === input.info.pages) return { ...ref, page: input.ref.page };
    return fail('page-missing', {
      message: `${ref.path} has ${pages} pages, and the input that it goes with has ${input.info.pages}.`,
      fix: 'Pair the input with a stack of as many pages, or with a single picture, which serves them all.',
    });
  }
}
