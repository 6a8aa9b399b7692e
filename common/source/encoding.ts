/**
 * A source's bytes as text, and back without loss. It is UTF-8, and each byte that is not stands as U+F700 plus its
 * value. Unlike lone surrogates, these private characters outlast JSON, the clipboard and an editor's undo.
 */

const RAW = 0xf700;
/** Well-formed UTF-8, but for U+F780 to U+F7FF themselves; or else one byte. */
const SEQUENCE =
  /(?!\xef[\x9e\x9f])(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])[\x80-\xbf]|[\x80-\xff]/g;

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

export const decodeSource = (bytes: Uint8Array): string =>
  new TextDecoder('utf-16le')
    .decode(new Uint16Array(bytes))
    .replace(SEQUENCE, (found, at: number) =>
      found.length > 1 ? utf8.decode(bytes.subarray(at, at + found.length)) : String.fromCharCode(RAW + bytes[at]!),
    );

export function encodeSource(text: string): Uint8Array {
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const isRaw = bytes[at] === 0xef && (bytes[at + 1] === 0x9e || bytes[at + 1] === 0x9f);
    bytes[length++] = isRaw ? ((bytes[++at]! & 3) << 6) | (bytes[++at]! & 0x3f) : bytes[at]!;
  }
  return bytes.subarray(0, length);
}

/**
 * In Shift-JIS, GBK and Big5 a character can end in the byte of a backslash, which would pull the next line into its
 * comment. A full stop after it prevents that. U+FFFD is what a caller's own decoding leaves of such a character.
 */
export function endComments(text: string): string {
  if (!/[\uf780-\uf7ff\ufffd]/.test(text)) return text;
  return text.replace(/\/\/[^\n]*/g, (comment) => comment.replace(/(?<=[\x80-\uffff]\\)(?=[ \t]*$)/, '.'));
}

/** UTF-16 has a zero in every character of code. */
export const isText = (text: string): boolean => !text.includes('\0');

export const NOT_TEXT = 'it is in UTF-16 or binary, and not UTF-8 text';
