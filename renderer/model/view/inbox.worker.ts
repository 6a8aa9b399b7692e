/**
 * Takes the host's replies off their port, and hands them to the page without a copy.
 * Chromium keeps the bytes of a message from another process until the next full collection. In the page, whose heap
 * holds the editor, a stream of tiles would bring on one of 100 ms every ten frames. Here there is little to collect.
 */
import { joinParts } from '../../../common/view/parts.js';

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(buffersIn) : [];
}

addEventListener('message', ({ ports: [fromHost, toPage] }) => {
  const pass = (reply: unknown) => toPage!.postMessage(reply, [...new Set(buffersIn(reply))]);
  const join = joinParts(pass, (byteLength) => new ArrayBuffer(byteLength));
  fromHost!.onmessage = ({ data }) => join(data);
});
