/** Lets detectors see where the guarded accesses go. */
import type { Access } from '../analysis/accesses.js';
import type { AccessObserver } from './memory-checks.js';

export interface AccessWatch {
  /** Declarations for the state. */
  members: string;
  /** Functions that its statements call. */
  functions?: string;
  /** What to run at an access. It can use `address`, `bytes`, the `region` and its `base`. */
  statement(access: Access, site: number): string;
}

export const callWatches: AccessObserver = () => 'ks_watch(ks, site, region, base, (ulong)(size_t)p, bytes);';

/** The function that `callWatches` calls. Each caller's site is a constant, so the compiler keeps one case. */
export function watchFunction(watches: AccessWatch[], guarded: ReadonlyMap<number, Access>): string {
  if (watches.length === 0) return '';
  const cases = [...guarded].flatMap(([site, access]) => {
    const statements = watches.map((watch) => watch.statement(access, site)).join('');
    return statements ? `  case ${site}: ${statements} break;\n` : [];
  });
  return `${watches.map(({ functions = '' }) => functions).join('')}
KS_APART void ks_watch(ks_state *ks, uint site, uint region, ulong base, ulong address, ulong bytes) {
  switch (site) {\n${cases.join('')}  default: break;\n  }
}\n`;
}
