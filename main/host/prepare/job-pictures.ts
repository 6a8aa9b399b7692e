/** The pictures of one job. Each file is opened once, so that all passes and all units see the same contents. */
import { boxOf, cut, shapeOfBox } from '../../../common/boxes.js';
import { fail } from '../../../common/findings/failure.js';
import { keptIn } from '../../../common/maps.js';
import type { PictureInfo, PictureRef } from '../../../common/references.js';
import { stateOf } from '../../files/stamp.js';
import type { Dataset } from '../../images/index.js';
import { describePicture, keyOfFile, type HostStore, type StoredPicture } from '../store.js';

type Opened = { dataset: Dataset; isSettled: boolean } | { whole: StoredPicture };

const keyOf = (ref: PictureRef): string => (ref.kind === 'file' ? keyOfFile(ref) : JSON.stringify(ref));

export class JobPictures {
  /** Parts are then wanted once each, so the store is not to keep them. */
  isStreaming = false;
  private readonly opened = new Map<string, Promise<Opened>>();
  private read = new Map<string, Promise<StoredPicture>>();
  private readBefore = new Map<string, Promise<StoredPicture>>();

  constructor(private readonly store: HostStore) {}

  /** Of a file that can be read in parts, it reads no samples. */
  async open(ref: PictureRef): Promise<PictureInfo> {
    const opened = await this.openWhole(ref);
    if ('whole' in opened) {
      const info = describePicture(opened.whole);
      const part = ref.part && { depth: undefined, times: undefined, ...shapeOfBox(info, boxOf(info, ref.part)) };
      return { ...info, ...part };
    }
    const { pages, rescale, minIsWhite, stamp, info: file } = opened.dataset;
    return { kind: 'picture', ...opened.dataset.shapeOf(ref.part), pages, rescale, minIsWhite, stamp, file };
  }

  get(ref: PictureRef): Promise<StoredPicture> {
    if (ref.kind !== 'file' && !this.isStreaming) return this.store.picture(ref);
    const key = keyOf(ref);
    return keptIn(this.read, key, () => this.readBefore.get(key) ?? this.readPart(ref));
  }

  /** Lets go of what has not been asked for since the last call. */
  sweep(): void {
    this.readBefore = this.read;
    this.read = new Map();
  }

  private openWhole({ part, ...ref }: PictureRef): Promise<Opened> {
    const open = async (): Promise<Opened> => {
      if (ref.kind !== 'file' || ref.page !== undefined) return { whole: await this.store.picture(ref) };
      const { isSettled } = stateOf(ref.path);
      return { isSettled, dataset: await this.store.dataset(ref) };
    };
    return ref.kind === 'file' ? keptIn(this.opened, keyOf(ref), open) : open();
  }

  private async readPart(ref: PictureRef): Promise<StoredPicture> {
    const opened = await this.openWhole(ref);
    if ('whole' in opened) {
      const { whole } = opened;
      return ref.part ? { ...whole, picture: cut(whole.picture, boxOf(whole.picture, ref.part)) } : whole;
    }
    const { dataset, isSettled } = opened;
    const { path, pages, rescale, minIsWhite, stamp } = dataset;
    if (this.isStreaming || !isSettled)
      return { kind: 'picture', picture: await dataset.read(ref.part), pages, rescale, minIsWhite, stamp };
    const stored = await this.store.picture(ref);
    if (stored.stamp === stamp) return stored;
    return fail('file-unreadable', { message: `${path} changed while it was read.`, fix: 'Run again.' });
  }
}
