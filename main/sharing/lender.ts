/** The sending side: pictures are put in shared pages, which come back once the other process drops them. */
import { closeSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { Delivered, Stored } from '../../common/run/host-protocol.js';
import { createPages, routines, type Kept, type Mapping } from './pages.js';

/** Fewer go more quickly in a message. */
const LEAST_BYTES = 1 << 16;

/** Locks an array's pages for a device. */
export type Pinning = (array: Uint8Array) => Promise<Disposable>;

interface Room {
  id: number;
  file: number;
  mapping: Mapping;
  buffer: ArrayBuffer;
  state: 'idle' | 'taken' | 'lent';
  pinning?: Pinning;
  pin?: Disposable;
}

export class Lender {
  private serial = 0;
  /** Those of the job in hand. */
  private readonly taken = new Map<ArrayBufferLike, Room>();
  /** One that is dropped while it is lent is the borrower's alone from then on. */
  private readonly rooms: LRUCache<number, Room>;
  private readonly open = new Set<Room>();

  constructor(kept: Kept) {
    this.rooms = new LRUCache<number, Room>({ ...kept, sizeCalculation: ({ buffer }) => buffer.byteLength });
  }

  /** Pages that go round are worth pinning, which takes as long as a transfer. */
  async takeBack(ids: number[]): Promise<void> {
    for (const room of this.open) if (!this.rooms.has(room.id)) this.close(room);
    for (const room of ids.flatMap((id) => this.rooms.peek(id) ?? [])) {
      room.pin ??= await room.pinning?.(new Uint8Array(room.buffer)).catch(() => undefined);
      room.state = 'idle';
    }
  }

  /** It holds anything, and is the caller's until the job's results are delivered. */
  room(byteLength: number, pinning?: Pinning): ArrayBuffer | undefined {
    if (byteLength < LEAST_BYTES) return undefined;
    const room =
      this.rooms.find(({ state, buffer }) => state === 'idle' && buffer.byteLength === byteLength) ??
      this.create(byteLength);
    if (room) this.taken.set(room.buffer, Object.assign(room, { state: 'taken', pinning }));
    return room?.buffer;
  }

  deliver(results: Map<string, Stored>): Map<string, Delivered> {
    const delivered = new Map([...results].map(([name, stored]) => [name, this.lend(stored)]));
    for (const room of this.taken.values()) room.state = 'idle';
    this.taken.clear();
    return delivered;
  }

  /** For when the borrower has gone. */
  end(): void {
    this.rooms.clear();
    for (const room of this.open) this.close(room);
  }

  lend(stored: Stored): Delivered {
    if (stored.kind !== 'picture') return stored;
    const { data, ...shape } = stored.picture;
    const isInRoom = this.taken.has(data.buffer) && data.byteOffset === 0;
    const buffer = isInRoom ? data.buffer : this.room(data.byteLength);
    const room = buffer && this.taken.get(buffer);
    if (!room) return stored;
    if (!isInRoom) new Uint8Array(buffer).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    room.state = 'lent';
    this.taken.delete(buffer);
    const place = { id: room.id, pid: process.pid, file: room.file, byteLength: buffer.byteLength };
    return { ...stored, kind: 'shared', picture: shape, place };
  }

  private create(byteLength: number): Room | undefined {
    const pages = createPages(byteLength);
    if (!pages) return undefined;
    const room: Room = { ...pages, id: ++this.serial, buffer: routines().viewMapping(pages.mapping), state: 'idle' };
    this.rooms.set(room.id, room);
    this.open.add(room);
    return room;
  }

  /** Only between jobs: until then the borrower may still have to find the file. */
  private close(room: Room): void {
    // A driver lets go of locked pages in its own time.
    if (room.pin) room.pin[Symbol.dispose]();
    else routines().endView(room.buffer);
    routines().release(room.mapping);
    closeSync(room.file);
    this.open.delete(room);
  }
}
