import { asyncCopies } from '../analysis/async-copies.js';
import type { Reach } from '../analysis/reach.js';
import type { Complaint } from './complaint.js';

export const AWAIT_THE_COPY =
  'Keep the event, as in event_t copied = async_work_group_copy(…), and call wait_group_events(1, &copied) before the memory is used and before the kernel ends.';

export const unawaitedCopies = (reach: Reach): Complaint[] =>
  asyncCopies(reach)
    .filter(({ waits }) => reach.complete && waits.length === 0)
    .map(({ call }) => ({
      code: 'copy-not-awaited',
      at: call,
      message: `Nothing waits for this ${call.name}, so it may not have finished when its memory is used. A barrier does not complete it.`,
      fix: AWAIT_THE_COPY,
    }));
