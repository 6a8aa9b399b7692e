/** Tells the user of what happens outside a run. */
import { createStore } from 'zustand/vanilla';
import type { Outcome } from '../../common/findings/failure.js';
import type { Finding, Severity } from '../../common/findings/finding.js';
import type { SaveDialog } from '../../common/ipc.js';
import { bridge } from './bridge.js';
import { newId } from './store.js';

interface Notice {
  id: number;
  severity: Severity;
  message: string;
  fix?: string;
}

const PASSING_MS = 5000;
const MOST_SHOWN = 4;

export const noticeBoard = createStore<{ notices: Notice[] }>()(() => ({ notices: [] }));

export function dismissNotice(id: number): void {
  noticeBoard.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

function post(notice: Omit<Notice, 'id'>): void {
  const id = newId();
  noticeBoard.setState(({ notices }) => ({
    notices: [...notices.filter(({ message }) => message !== notice.message), { ...notice, id }].slice(-MOST_SHOWN),
  }));
  if (notice.severity === 'note') setTimeout(() => dismissNotice(id), PASSING_MS);
}

/** A line that goes away by itself. */
export const showNotice = (message: string): void => post({ severity: 'note', message });

/** Errors and warnings stay until they are dismissed. */
export function showFindings(findings: readonly Finding[]): void {
  for (const { severity, message, fix } of findings) post({ severity, message, fix });
}

/** The outcome's value; or nothing, after showing why. */
export function valueOrShow<T>(outcome: Outcome<T>): T | undefined {
  if (outcome.ok) return outcome.value;
  showFindings(outcome.findings);
  return undefined;
}

/** Asks where to save, writes there, and says how that went. */
export async function saveAs(
  dialog: SaveDialog,
  write: (path: string) => Promise<Outcome<Finding[]> | Outcome<void>>,
  remark = '',
): Promise<void> {
  const path = await bridge.chooseSavePath(dialog);
  if (!path) return;
  const written = await write(path);
  if (written.ok) showNotice(`Saved ${path}${remark}`);
  showFindings(written.ok ? (written.value ?? []) : written.findings);
}
