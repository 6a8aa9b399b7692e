/** Snapshots and numbered sequences of what the kernel makes of the frames. */
import { counted } from '../../../common/digits.js';
import { unwrap } from '../../../common/findings/failure.js';
import { error, type Finding } from '../../../common/findings/finding.js';
import type { PictureInfo, TableInfo } from '../../../common/references.js';
import type { OutputReport } from '../../../common/run/report.js';
import { bridge } from '../bridge.js';
import { saveFilters, saveHeld } from '../export.js';
import { showFindings, showNotice } from '../notices.js';
import { isStale, readsChangedFile } from '../request.js';
import { currentResult } from '../runs.js';
import { shownOutput } from '../selectors.js';
import { getState, type Result } from '../store.js';
import { feed, isWalking } from './feed.js';
import { feedStore, type FrameSink } from './state.js';

/** A sequence is written in a format that holds the result as it is shown. */
function endingFor(info: PictureInfo | TableInfo): string {
  if (info.kind === 'table') return 'csv';
  if (info.channels > 4) return 'npy';
  return ['u8', 'u16'].includes(info.scaling?.type ?? info.type) ? 'png' : 'tif';
}

/** Local time, as 2026-01-31-142501. */
const timeStamp = () => new Date().toLocaleString('sv').replace(' ', '-').replaceAll(':', '');

/** What the kernel as it stands makes of the frame on show. Nothing, after saying why, if it makes nothing. */
async function currentOutput(): Promise<{ result: Result; output: OutputReport } | undefined> {
  const result = await currentResult();
  const output = result && shownOutput(getState());
  if (!output || !isStale(getState())) return output && { result, output };
  showNotice('Nothing was saved, since the kernel is stopped. Run it.');
  return undefined;
}

/** The picture is taken at once, and the stream goes on while the user names the file. */
export async function saveSnapshot(of: 'input' | 'result'): Promise<void> {
  if (!isWalking()) await feed.settled();
  const picture = of === 'input' ? getState().input : (await currentOutput())?.output;
  if (!picture) return;
  const name = `${of === 'input' ? 'frame' : picture.name}-${timeStamp()}.${endingFor(picture.info)}`;
  const filters = saveFilters(picture.info.kind, endingFor(picture.info));
  await saveHeld(unwrap(await bridge.hold(picture.ref)), { title: 'Save snapshot', name, filters });
}

/** One output of one request, frame after frame. It ends sooner than it has a gap, or frames that were made otherwise. */
class Sequence implements FrameSink {
  private readonly stamp = timeStamp();
  saved = 0;

  constructor(
    private readonly folder: string,
    readonly like: Result,
    private readonly output: string,
  ) {}

  get isOn(): boolean {
    return feedStore.getState().sequence === this;
  }

  async add({ ok, outputs, findings }: Result): Promise<void> {
    const output = outputs.find(({ name }) => name === this.output);
    if (readsChangedFile(getState(), this.like)) {
      this.abandon('a file that the kernel reads has changed');
      return;
    }
    if (!ok || !output) {
      this.abandon('the kernel gave no result', findings);
      return;
    }
    const number = String(this.saved + 1).padStart(5, '0');
    const path = `${this.folder}/${output.name}-${this.stamp}-${number}.${endingFor(output.info)}`;
    const outcome = await bridge.save(output.ref, path);
    if (!outcome.ok) {
      this.abandon('it could not be written', outcome.findings);
      return;
    }
    if (this.saved++ === 0) showFindings(outcome.value);
    if (this.isOn) feedStore.setState({ saved: this.saved });
  }

  abandon(cause: string, findings: Finding[] = []): void {
    const message = `The sequence stops before frame ${this.saved + 1}, since ${cause}.`;
    const stopped = error('sequence-stopped', { message, fix: 'Mend that, and save a sequence again.' });
    showFindings([...findings.filter(({ severity }) => severity === 'error'), stopped]);
    this.end();
  }

  end(): void {
    if (!this.isOn) return;
    feedStore.setState({ sequence: undefined });
    void feed.stream.landed().then(() => showNotice(`Saved ${counted(this.saved, 'frame')} in ${this.folder}`));
  }
}

/** Of a camera, the frames that the kernel and the disk keep up with; of a video, every frame from here on. */
export async function startSequence(): Promise<void> {
  // A video would play on to its end behind the dialog.
  if (feedStore.getState().source?.kind === 'video') await feed.holdStill();
  const folder = await bridge.chooseOpenPath({ title: 'Folder for the sequence', folder: true });
  const current = folder && (await currentOutput());
  const { source, playing, sequence: other } = feedStore.getState();
  if (!current || !source || other) return;
  const sequence = new Sequence(folder, current.result, current.output.name);
  feedStore.setState({ sequence, saved: 0 });
  if (source.kind === 'camera') return playing ? undefined : feed.togglePlaying();
  let walked = 0;
  await feed.walk(() => {
    if (sequence.isOn && sequence.saved < ++walked) sequence.abandon('it did not reach the kernel');
    return sequence.isOn;
  });
  sequence.end();
}

feedStore.subscribe(({ source, sequence }) => source ?? sequence?.end());
