/** The pictures of one run: its input, and the parts of other files that go with it. Each file is noted. */
import { dirname } from 'node:path';
import { pictureIn } from '../../../common/bindings/binding.js';
import { checkRegion } from '../../../common/boxes.js';
import { movedAffine } from '../../../common/boxes.js';
import { attempt, fail, type Outcome } from '../../../common/findings/failure.js';
import { nameOfOutput, type InputId, type OutputId } from '../../../common/ids.js';
import { keptIn } from '../../../common/maps.js';
import { shapeOf, type Rect } from '../../../common/picture.js';
import { peekBinding, type ChosenBindings } from '../../../common/plan/infer.js';
import type { PictureSource } from '../../../common/plan/plan.js';
import type { PictureInfo, PictureRef } from '../../../common/references.js';
import type { FileRead, RunReport } from '../../../common/run/report.js';
import type { RunRequest } from '../../../common/run/request.js';
import { isPattern, pairedPath } from '../../images/patterns.js';
import { stateOf } from '../../files/stamp.js';
import { asPicture, type FileRef, type HostStore, type Stored, type StoredPicture } from '../store.js';
import type { JobPictures } from './job-pictures.js';
import { pairedPart } from './pairing.js';

export class Inputs {
  /** The request's picture, of which a region may be used. */
  input: RunReport['input'];
  readonly reads: FileRead[] = [];
  private readonly byRole = new Map<string, PictureRef>();
  private readonly stamps = new Map<string, string>();

  constructor(
    private readonly store: HostStore,
    private readonly pictures: JobPictures,
    private readonly run: number,
    private readonly request: RunRequest,
    /** Otherwise the pictures are only planned with. */
    private readonly willRead = false,
  ) {}

  refOf(id: InputId | OutputId): PictureRef {
    if (id.kind === 'earlier') return { kind: 'output', run: this.run, name: nameOfOutput(id) };
    const [ref, { channel }] = [this.byRole.get(id.role)!, id];
    if (channel === undefined) return ref;
    return { ...ref, part: { ...ref.part, channel: channel === 'all' ? undefined : channel } };
  }

  async get(named: PictureRef | InputId | OutputId): Promise<Stored> {
    const ref = named.kind === 'earlier' || named.kind === 'input' ? this.refOf(named) : named;
    if (ref.kind === 'file') this.noteFile(ref);
    return ref.kind === 'file' || ref.part ? this.pictures.get(ref) : this.store.get(ref);
  }

  async picture(ref: PictureRef | InputId | OutputId): Promise<StoredPicture> {
    return asPicture(await this.get(ref));
  }

  open(ref: PictureRef): Promise<PictureInfo> {
    if (ref.kind === 'file') this.noteFile(ref);
    return this.pictures.open(ref);
  }

  /** Gives the file's stamp. */
  noteRead(path: string, whenRead?: string): string {
    return keptIn(this.stamps, path, () => {
      const stamp = whenRead ?? stateOf(path).stamp;
      this.reads.push({ path, stamp });
      return stamp;
    });
  }

  async openInput(): Promise<PictureSource | undefined> {
    const { input: ref, region } = this.request;
    if (!ref) return undefined;
    const info = await this.open(ref);
    this.input = { ref, info };
    if (region) checkRegion(info, region);
    return this.sourceOf('original', ref, info, region);
  }

  /** The pictures of `file(…)` bindings. A path in a source's comment starts from the source's folder. */
  async openFiles(bindings: ChosenBindings, sourceFile?: string): Promise<Map<string, Outcome<PictureSource>>> {
    const files = new Map<string, Outcome<PictureSource>>();
    for (const [name, { text, origin }] of bindings) {
      const binding = text.includes('file') ? pictureIn(peekBinding(text)) : undefined;
      if (binding?.kind !== 'file') continue;
      const folder = origin === 'source' && sourceFile ? dirname(sourceFile) : (this.request.folder ?? '.');
      const namesChannel = binding.all ?? binding.channel !== undefined;
      files.set(name, await attempt(() => this.openFile(binding.path, folder, namesChannel)));
    }
    return files;
  }

  /** The page or part of another picture that goes with the input's. */
  async paired(ref: PictureRef, { isNamedAlike = false, namesChannel = false } = {}): Promise<PictureRef> {
    const input = this.input?.ref;
    if (!input || ref.part || (ref.kind === 'file' && ref.page !== undefined)) return ref;
    if (ref.kind === 'file' && input.kind === 'file' && input.page !== undefined)
      return this.samePage({ ...ref, page: 0 }, input.page, isNamedAlike);
    if (ref.kind === 'output' && (await this.store.get(ref)).kind === 'table') return ref;
    const whole = await this.open({ ...input, part: { level: input.part?.level } });
    const named = ref.kind === 'file' && input.kind === 'file' ? await this.withAxesOf(input, ref) : ref;
    const other = await this.open(named);
    const name = ref.kind === 'file' ? ref.path : 'The reference';
    const shape = namesChannel ? { ...other, stains: undefined } : other;
    const part = pairedPart(whole, input.part ?? {}, { shape, name, isNamedAlike });
    return { ...named, part: { ...part, ...(namesChannel && other.stains && { channel: 0 }) } };
  }

  private noteFile(ref: FileRef): void {
    // The window goes on with a picture that has been moved away. A program would not know that it did.
    if (!this.noteRead(ref.path) && !this.request.preview) this.store.forget(ref);
  }

  /** A part with one stain is grey to the planner, which is told how many others there are. */
  private async sourceOf(role: string, ref: PictureRef, info: PictureInfo, region?: Rect): Promise<PictureSource> {
    const { width, height } = region ?? info;
    const { stains, times, interval, ...shape } = shapeOf({
      ...info,
      affine: movedAffine(info.affine, region ?? { x: 0, y: 0 }),
    });
    const isPicked = ref.part?.channel !== undefined;
    const all = isPicked ? await this.open({ ...ref, part: { ...ref.part, channel: undefined } }) : undefined;
    const series =
      ref.part?.time === undefined ? undefined : await this.open({ ...ref, part: { ...ref.part, time: undefined } });
    if (this.willRead) await this.get(ref);
    const counts = { channelCount: all?.channels, timeCount: series?.times };
    this.byRole.set(role, ref);
    return {
      ref: { kind: 'input', role },
      region,
      rescale: info.rescale,
      shape: { ...shape, width, height },
      ...counts,
    };
  }

  private async openFile(path: string, folder: string, namesChannel: boolean): Promise<PictureSource> {
    const [{ region }, whole] = [this.request, this.input?.info];
    const own = { kind: 'file', path: this.pathOf(path, folder) } as const;
    const ref = await this.paired(own, { isNamedAlike: isPattern(path), namesChannel });
    const info = await this.open(ref);
    // A second picture of the input's size is cut to the same region, so that their pixels still meet.
    const isAlike = whole?.width === info.width && whole.height === info.height;
    return this.sourceOf(JSON.stringify([path, folder, namesChannel]), ref, info, isAlike ? region : undefined);
  }

  /** A path may follow the input's, as `{name}_mask.tif` does. */
  private pathOf(path: string, folder: string): string {
    const { input } = this;
    if (!isPattern(path)) return pairedPath(path, undefined, folder);
    if (input?.ref.kind !== 'file') {
      fail('input-missing', {
        message: `${path} follows the input's name, and the input is no file.`,
        fix: 'Open a picture file, or give the path in full.',
      });
    }
    return pairedPath(path, { path: input.ref.path, page: input.ref.page ?? 0, pages: input.info.pages }, folder);
  }

  /** A file that names no axes takes those that the input was given, if that makes it as long as the input on them. */
  private async withAxesOf(input: FileRef, ref: FileRef): Promise<FileRef> {
    if (!input.axes) return ref;
    const [own, named] = [await this.open({ ...input, part: undefined }), { ...ref, axes: input.axes }];
    const plain = await attempt(() => this.open(ref));
    if (plain.ok && !plain.value.file?.findings.length) return ref;
    const other = await attempt(() => this.open(named));
    const isAlike = other.ok && other.value.times === own.times && other.value.stains?.length === own.stains?.length;
    return isAlike ? named : ref;
  }

  /** A single picture goes with all pages. */
  private async samePage(first: FileRef, page: number, isNamedAlike: boolean): Promise<FileRef> {
    const own = this.input!.info.pages;
    const { pages } = await this.open(first);
    if (pages === 1 || (own === 1 && !isNamedAlike)) return first;
    if (pages === own) return { ...first, page };
    return fail('page-missing', {
      message: `${first.path} has ${pages} pages, and the input that it goes with has ${own}.`,
      fix: 'Pair the input with a stack of as many pages, or with a single picture, which serves them all.',
    });
  }
}
