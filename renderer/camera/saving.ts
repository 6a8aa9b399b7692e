/** Snapshots and numbered sequences of what the kernel makes of the frames. */
import { unwrap } from '../../common/findings/failure.js';
import type { PictureInfo, TableInfo } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import { bridge } from '../bridge.js';
import { showFindings, showNotice } from '../notices.js';
import { shownOutput, useWorkbench } from '../store.js';
import { pipeline, togglePlaying, walkVideo } from './feed.js';
import { useFeed } from './state.js';

const FILTERS = [
  { name: 'PNG', extensions: ['png'] },
  { name: 'TIFF', extensions: ['tif', 'tiff'] },
  { name: 'NumPy', extensions: ['npy'] },
  { name: 'JPEG', extensions: ['jpg', 'jpeg'] },
];

/** A sequence is written in a format that holds the result as it is shown. */
function endingFor(info: PictureInfo | TableInfo): string {
  if (info.kind === 'table') return 'csv';
  if (info.channels > 4) return 'npy';
  return ['u8', 'u16'].includes(info.scaling?.type ?? info.type) ? 'png' : 'tif';
}

/** Local time, as 2026-01-31-142501. */
const timeStamp = () => new Date().toLocaleString('sv').replace(' ', '-').replaceAll(':', '');

/** The picture is taken at once, and the stream goes on while the user names the file. */
export async function saveSnapshot(of: 'input' | 'result'): Promise<void> {
  const work = useWorkbench.getState();
  const picture = of === 'input' ? work.input : shownOutput(work);
  if (!picture) return;
  const held = unwrap(await bridge.hold(picture.ref));
  try {
    const name = `${of === 'input' ? 'frame' : picture.name}-${timeStamp()}.${endingFor(picture.info)}`;
    const path = await bridge.chooseSavePath({ title: 'Save snapshot', name, filters: FILTERS });
    if (!path) return;
    showFindings(unwrap(await bridge.save(held, path)));
    showNotice(`Saved ${path}`);
  } finally {
    await bridge.release(held);
  }
}

class Sequence {
  private readonly stamp = timeStamp();
  private numbered = 0;
  private saved = 0;

  constructor(readonly folder: string) {}

  async add(report: RunReport): Promise<void> {
    const output = shownOutput({
      ...useWorkbench.getState(),
      result: { ...useWorkbench.getState().result!, ...report },
    });
    if (!output) return;
    const number = String(++this.numbered).padStart(5, '0');
    const path = `${this.folder}/${output.name}-${this.stamp}-${number}.${endingFor(output.info)}`;
    const outcome = await bridge.save(output.ref, path);
    if (!outcome.ok) {
      showFindings(outcome.findings);
      stopSequence();
      return;
    }
    if (this.saved++ === 0) showFindings(outcome.value);
    if (sequence === this) useFeed.setState({ saved: this.saved });
  }

  report(): void {
    showNotice(`Saved ${this.saved} ${this.saved === 1 ? 'frame' : 'frames'} in ${this.folder}`);
  }
}

let sequence: Sequence | undefined;

export function stopSequence(): void {
  const ended = sequence;
  if (!ended) return;
  sequence = pipeline.onResult = undefined;
  useFeed.setState({ saved: undefined });
  void pipeline.landed().then(() => ended.report());
}

/** Of a camera, the frames that the kernel and the disk keep up with; of a video, every frame from here on. */
export async function startSequence(): Promise<void> {
  const folder = await bridge.chooseOpenPath({ title: 'Folder for the sequence', folder: true });
  const { source, playing } = useFeed.getState();
  if (!folder || !source) return;
  const begun = new Sequence(folder);
  function begin(): void {
    sequence = begun;
    pipeline.onResult = (report) => begun.add(report);
    useFeed.setState({ saved: 0 });
  }
  if (source.kind === 'video') {
    await walkVideo(begin, () => sequence === begun);
    stopSequence();
  } else {
    begin();
    if (!playing) await togglePlaying();
  }
}

useFeed.subscribe(({ source }) => source ?? stopSequence());
