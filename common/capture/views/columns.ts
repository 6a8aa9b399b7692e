/** A lane at the resolution of a screen. */
import type { Span } from './timeline.js';

/** The spans that lie in a stretch of time. Of those that share a column, the longest stands for all. */
export function spansInColumns(spans: Span[], from: number, to: number, columns: number): Span[] {
  const column = (to - from) / columns;
  const shown: Span[] = [];
  let longest = 0;
  for (const span of spans) {
    if (span.to < from) continue;
    if (span.from > to) break;
    const [last, length] = [shown.at(-1), span.to - span.from];
    if (last && span.to - last.from < column) {
      shown[shown.length - 1] = { ...(length > longest ? span : last), from: last.from, to: span.to };
      longest = Math.max(longest, length);
    } else {
      shown.push(span);
      longest = length;
    }
  }
  return shown;
}
