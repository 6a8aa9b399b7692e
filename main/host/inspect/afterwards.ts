/** Compares memory, byte for byte, with what its binding says that it held after the same launch elsewhere. */
import { showApart, showNumber } from '../../../common/digits.js';
import { note } from '../../../common/findings/finding.js';
import { columnsOf, pixelBytes, pixelsIn } from '../../../common/plan/buffer-format.js';
import { numberAt } from '../../../common/plan/encode.js';
import { sampleBytes } from '../../../common/plan/layout.js';
import { memoriesOf, type Memory } from '../../../common/plan/plan.js';
import { distanceOf } from '../../../common/profile/difference.js';
import type { Execution, Readbacks } from '../execute/executor.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';

const viewOf = ({ buffer, byteOffset, length }: Uint8Array) => new DataView(buffer, byteOffset, length);

/** Padding holds anything, so only the numbers count. Bytes past the last whole pixel count as pixels of one byte. */
function compare(memory: Memory, got: Uint8Array, want: Uint8Array) {
  const step = pixelBytes(memory.format);
  const columns = columnsOf(memory, '').map((each) => ({ ...each, size: sampleBytes(each.sample) }));
  const [own, other] = [viewOf(got), viewOf(want)];
  const mask = new Uint8Array(pixelsIn(memory));
  const found = { differing: 0, largest: 0, worst: { pixel: 0, got: 0, want: 0 }, mask };
  for (let start = 0, pixel = 0; start < got.length; start += step, pixel++) {
    for (const { offset, sample, size } of start + step <= got.length ? columns : tailOf(got.length - start)) {
      let byte = 0;
      while (byte < size && got[start + offset + byte] === want[start + offset + byte]) byte++;
      if (byte === size) continue;
      const [a, b] = [Number(numberAt(own, start + offset, sample)), Number(numberAt(other, start + offset, sample))];
      const gap = distanceOf(a, b);
      if (!found.differing++ || gap > found.largest)
        Object.assign(found, { largest: gap, worst: { pixel, got: a, want: b } });
      mask[pixel] = 255;
    }
  }
  return found;
}

const tailOf = (length: number) => Array.from({ length }, (_, offset) => ({ offset, sample: 'u8', size: 1 }) as const);

function placeOf({ width, height, depth, dimensions }: Memory, pixel: number): string {
  if (dimensions === 1) return `element ${pixel}`;
  const row = Math.floor(pixel / width);
  return `(${[pixel % width, ...(depth ? [row % height, Math.floor(row / height)] : [row])].join(', ')})`;
}

export async function compareAfterwards(
  { plan, reporter }: ReadyPass,
  placement: Execution['placement'],
  readbacks: Readbacks,
): Promise<void> {
  const [same, others]: [string[], string[]] = [[], []];
  for (const { name, memory, initial } of memoriesOf(plan)) {
    if (initial.kind !== 'bytes' || !initial.after) continue;
    const { bytes } = readbacks.get(name) ?? (await placement.of(name).read());
    const found = Buffer.compare(bytes, initial.after) ? compare(memory, bytes, initial.after) : undefined;
    (found?.differing ? others : same).push(name);
    if (!found?.differing) continue;
    const { differing, largest, worst, mask } = found;
    const { width, height, depth, dimensions } = memory;
    const picture = { width, height, depth, channels: 1, type: 'u8', data: mask } as const;
    reporter.tell([
      note('replay-differs', {
        message: `${differing} values of ${name} differ from what the program got, by up to ${showNumber(largest)}. At ${placeOf(memory, worst.pixel)} it is ${showApart(worst.got, worst.want).join(' instead of ')}.`,
        fix: 'Nothing, if the kernel or the device has changed on purpose. Otherwise look for a race or an unwritten variable with Check.',
        argument: name,
        difference: { values: differing, largest },
        pixels: dimensions === 2 ? reporter.keep(`${name} changes`, { kind: 'picture', picture, pages: 1 }) : undefined,
      }),
    ]);
  }
  if (others.length || !same.length) return;
  reporter.tell([
    note('expectation-met', {
      message: `What the program got in ${same.join(', ')} is reproduced byte for byte.`,
      fix: 'Nothing.',
    }),
  ]);
}
