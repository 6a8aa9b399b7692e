/** Reads a compiler's output, and ties each instruction to the line of the source that it came from. */
import type { LinePlace, Listing } from '../profile/lines.js';
import type { Source } from '../source/read.js';

type Instructions = Listing['instructions'];

/** Compilers know a file by its label, behind some folder of their own. */
function placeIn({ syntax: { files } }: Source, path: string | undefined, line: number): Partial<LinePlace> {
  const read = files.find(({ label }) => label === path?.split(/[\\/]/).at(-1));
  return read && line ? { file: read.file, line } : {};
}

/** The kernel's body, and after it those of the functions that it calls. */
function reached(bodies: Map<string, Instructions>, kernel: string): Instructions {
  const names = new Set([kernel]);
  for (const name of names)
    for (const { text } of bodies.get(name) ?? [])
      for (const word of text.match(/[\w$.]+/g) ?? []) if (bodies.has(word)) names.add(word);
  return [...names].flatMap((name) => bodies.get(name) ?? []);
}

/** As NVIDIA's driver gives it under `-nv-line-info`. Code from the driver's own library counts for the line before it. */
export function readPtx(text: string, source: Source, kernel: string): Instructions {
  const paths = new Map(Array.from(text.matchAll(/^\s*\.file\s+(\d+)\s+"([^"]*)"/gm), ([, id, path]) => [id, path]));
  const bodies = new Map<string, Instructions>();
  let body: Instructions | undefined;
  let place: Partial<LinePlace> = {};
  for (const line of text.split('\n').map((each) => each.trimEnd())) {
    const [, name] = /^(?:\.\w+\s+)*\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)/.exec(line) ?? [];
    const [, file, number] = /^\s*\.loc\s+(\d+)\s+(\d+)/.exec(line) ?? [];
    if (name) {
      bodies.set(name, (body = []));
      place = {};
    }
    if (file) {
      const own = placeIn(source, paths.get(file), Number(number));
      if (own.line) place = own;
    } else if (!/^\s*(\/\/.*|\$?L_*(tmp|func_)\w*:)?$/.test(line)) {
      const isInstruction = /^\s+[^.\s]/.test(line);
      body?.push({ text: line.replace(/^\t/, '  ').replace(/\s*\t/g, ' '), ...(isInstruction && place) });
    }
    if (line === '}' || line === ';') body = undefined;
  }
  return reached(bodies, kernel);
}

/** As Clang prints it with line tables. */
export function readLlvm(text: string, source: Source, kernel: string): Instructions {
  const nodes = new Map(Array.from(text.matchAll(/^(!\d+) = (.*)$/gm), ([, id, node]) => [id, node]));
  const field = (id: string | undefined, name: string) =>
    new RegExp(`\\b${name}: "?([^,")]+)`).exec(nodes.get(id) ?? '')?.[1];
  const placeOf = (id: string | undefined): Partial<LinePlace> =>
    placeIn(source, field(field(field(id, 'scope'), 'file'), 'filename'), Number(field(id, 'line')));
  const bodies = new Map<string, Instructions>();
  for (const [body, name] of text.matchAll(/^define [^@]*@"?([\w$.]+)[^]*?^}$/gm)) {
    const lines = body.split('\n').filter(Boolean);
    bodies.set(
      name!,
      lines.map((line, i) => ({
        text: i
          ? line.replace(/,? ![\w.]+ !\d+| #\d+|\s+; preds.*| noundef|tail | spir_func/g, '')
          : `define @${name} {`,
        ...placeOf(i ? /!dbg (!\d+)/.exec(line)?.[1] : undefined),
      })),
    );
  }
  return reached(bodies, kernel);
}
