/** Takes exact numbers of bytes from a stream. */
export class StreamReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private rest: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.chunks = stream[Symbol.asyncIterator]();
  }

  /** Fewer only at the stream's end. The bytes start an ArrayBuffer of their own. */
  async take(length: number): Promise<Buffer> {
    const bytes = Buffer.alloc(length);
    for (let filled = 0; filled < length;) {
      if (!this.rest.length) {
        const next = await this.chunks.next();
        if (next.done) return bytes.subarray(0, filled);
        this.rest = next.value;
      }
      const copied = this.rest.copy(bytes, filled);
      this.rest = this.rest.subarray(copied);
      filled += copied;
    }
    return bytes;
  }
}
