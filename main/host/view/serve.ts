/** Answers the window's questions about pixels, over ports of its own. */
import { createBirpc } from 'birpc';
import * as z from 'zod';
import { attempt, fail } from '../../../common/findings/failure.js';
import { inParts, joinParts } from '../../../common/view/parts.js';
import {
  viewRequestSchemas,
  type ViewMethod,
  type ViewReplies,
  type ViewRequest,
} from '../../../common/view/protocol.js';
import type { ViewService } from '../../../common/view/service.js';
import { arraysOf } from '../../../common/view/unpack.js';
import { borrow, giveBack } from '../pixels/spare.js';
import type { HostStore } from '../store.js';
import { readCourse } from './course.js';
import { frameToPicture } from './frames.js';
import { readArea } from './planes.js';
import { rasterOf } from './raster.js';
import { Reading } from './reading.js';
import { measure } from './statistics.js';
import { findRow, plotPoints, readColumns, readRows } from './table.js';
import { renderTile } from './tile.js';
import { readProfile, readValues } from './values.js';

/** The part of Electron's `MessagePortMain` that is used. */
export interface UtilityPort {
  on(event: 'message', listener: (event: { data: unknown }) => void): unknown;
  on(event: 'close', listener: () => void): unknown;
  postMessage(message: unknown): void;
  start(): void;
}

const ANSWERS: {
  [M in ViewMethod]: (request: ViewRequest<M>, reading: Reading) => ViewReplies[M] | Promise<ViewReplies[M]>;
} = {
  async tile(request, reading) {
    const tile = await renderTile(request, reading);
    // By then the reply has been copied into its message.
    setImmediate(() => arraysOf(tile.pixels).forEach(giveBack));
    return tile;
  },
  async values(request, reading) {
    const { picture, rect } = await readArea(reading, request, request.rect);
    return readValues(rasterOf(picture), rect);
  },
  async statistics(request, reading) {
    const { picture, rect } = await readArea(reading, request, request.rect);
    return reading.inSlices(measure(picture, rect));
  },
  profile: readProfile,
  course: readCourse,
  columns: async (request, reading) => readColumns(await reading.table(request.ref), request),
  rows: async (request, reading) => readRows(await reading.table(request.ref), request),
  row: async (request, reading) => findRow(await reading.table(request.ref), request),
  plot: async (request, reading) => reading.inSlices(plotPoints(await reading.table(request.ref), request)),
  frame(frame, { store }) {
    store.putFrame(frame.number, frameToPicture(frame));
    return undefined;
  },
};

export const statisticsIn = (store: HostStore, plane: ViewRequest<'statistics'>) =>
  ANSWERS.statistics(plane, new Reading(store));

/** A call as birpc wraps it. */
const callSchema = z.object({
  t: z.literal('q'),
  i: z.string().optional(),
  m: z.enum(['ask', 'withdraw']),
  a: z.tuple([z.int()], z.unknown()),
});

function checkRequest(method: ViewMethod, request: unknown): void {
  const known = Object.hasOwn(viewRequestSchemas, method);
  const error = known ? viewRequestSchemas[method].safeParse(request).error : undefined;
  if (known && !error) return;
  fail('view-refused', {
    message: `The viewer's request is malformed: ${error ? z.prettifyError(error) : `there is no "${method}"`}.`,
  });
}

export function serveViews(questions: UtilityPort, replies: UtilityPort, store: HostStore): void {
  const open = new Map<number, Reading>();
  const service: ViewService = {
    async ask(question, method, request) {
      const reading = new Reading(store);
      open.set(question, reading);
      const outcome = await attempt(() => {
        checkRequest(method, request);
        return ANSWERS[method](request, reading);
      });
      open.delete(question);
      return outcome;
    },
    withdraw(question) {
      const reading = open.get(question);
      if (reading) reading.withdrawn = true;
    },
  };
  createBirpc(service, {
    post: inParts((message) => replies.postMessage(message)),
    on(receive) {
      const join = joinParts((call) => callSchema.safeParse(call).success && receive(call), borrow);
      questions.on('message', ({ data }) => join(data));
    },
  });
  questions.on('close', () => open.forEach((_, question) => service.withdraw(question)));
  questions.start();
}
