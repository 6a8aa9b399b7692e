/** The window opens where it was left. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, screen, type BrowserWindow } from 'electron';
import * as z from 'zod';
import { tried } from '../../common/findings/failure.js';

const PREFERRED = { width: 1600, height: 1000 };

const placeSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int(), maximized: z.boolean() });
type Place = z.infer<typeof placeSchema>;

const file = () => join(app.getPath('userData'), 'window-1.json');

/** Moved onto the nearest screen, since the one that it was on may be gone. */
export function lastPlace(): Partial<Place> {
  try {
    const place = placeSchema.parse(JSON.parse(readFileSync(file(), 'utf8')));
    const room = screen.getDisplayMatching(place).workArea;
    const [width, height] = [Math.min(place.width, room.width), Math.min(place.height, room.height)];
    const x = Math.max(room.x, Math.min(place.x, room.x + room.width - width));
    const y = Math.max(room.y, Math.min(place.y, room.y + room.height - height));
    return { ...place, x, y, width, height };
  } catch {
    const room = screen.getPrimaryDisplay().workAreaSize;
    return { width: Math.min(PREFERRED.width, room.width), height: Math.min(PREFERRED.height, room.height) };
  }
}

export function keepPlace(frame: BrowserWindow): void {
  // A full disk is no reason to keep the window from closing.
  tried(() => writeFileSync(file(), JSON.stringify({ ...frame.getNormalBounds(), maximized: frame.isMaximized() })));
}
