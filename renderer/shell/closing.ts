/** Closing the window ends whatever goes on beside the open work, so each such thing is asked about. */
import { mayEndBatch } from '../batch/BatchDialog.js';
import { mayEndCapture } from '../capture/CaptureDialog.js';
import { feedStore } from '../model/feed/state.js';
import { session } from '../model/session.js';
import { getState } from '../model/store.js';
import { endWholeRun, wholeRunStore } from '../model/whole-run.js';
import { askToEnd } from '../ui/ask.js';

function mayEndWholeRun() {
  const { doing } = wholeRunStore.getState();
  const loss = `${doing} has not ended, and nothing of it is kept.`;
  return !doing || askToEnd('Close while the whole file is being run?', loss, 'Cancel It and Close');
}

const mayEndSequence = () =>
  !feedStore.getState().sequence ||
  askToEnd('Close while a sequence is being saved?', 'The frames that are saved stay.', 'End It and Close');

const mayEndTuning = () =>
  getState().timing !== 'tune' || askToEnd('Close while tuning?', 'The trials so far are lost.', 'End It and Close');

export async function closeWindow(): Promise<void> {
  for (const mayEnd of [mayEndBatch, mayEndWholeRun, mayEndSequence, mayEndTuning, mayEndCapture])
    if (!(await mayEnd())) return;
  await session.close(endWholeRun);
}
