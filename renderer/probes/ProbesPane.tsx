/** Every probe's picture side by side, with its value at the picked pixel. */
import { X } from 'lucide-react';
import { useEffect, useRef } from 'react';
import type { Probe } from '../../common/run/request.js';
import { probesOf } from '../../common/run/terms.js';
import type { OutputReport } from '../../common/run/report.js';
import { shortText } from '../../common/view/numbers.js';
import { contains } from '../../common/view/viewport.js';
import { shownOutput } from '../model/selectors.js';
import { setState, type KeptProbe, type Result } from '../model/store.js';
import { unpack } from '../model/view/bitmap.js';
import { KeysOf } from '../ui/CommandButton.js';
import { useAnswer } from '../ui/use-answer.js';
import { useWorkbench } from '../ui/use-workbench.js';
import './probes.css';

const LONGEST_SIDE = 384;

function Thumbnail({ output: { ref: whole, info } }: { output: OutputReport }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const picked = useWorkbench((state) => state.pickedPixel);
  const { width, height, depth = 1 } = info.kind === 'picture' ? info : { width: 1, height: 1 };
  const ref = depth > 1 ? { ...whole, part: { slice: Math.min(picked?.z ?? depth >> 1, depth - 1) } } : whole;
  const rect = { x: 0, y: 0, width, height };
  const [across, down] = [width, height].map((side) =>
    Math.ceil(side * Math.min(1, LONGEST_SIDE / Math.max(width, height))),
  );
  const layer = {
    kind: 'picture',
    source: { ref },
    channel: 'all',
    look: { range: 'extent', colourMap: 'grey' },
  } as const;
  const { value: tile, request } = useAnswer('tile', { layer, rect, width: across!, height: down!, quality: 'fine' });
  const pixel = picked && contains(rect, picked) ? { x: picked.x, y: picked.y, width: 1, height: 1 } : undefined;
  const { value: values } = useAnswer('values', pixel && { ref, rect: pixel });
  useEffect(() => {
    if (!tile || !request) return;
    Object.assign(canvas.current!, { width: request.width, height: request.height });
    canvas.current!.getContext('2d')!.putImageData(unpack(tile, request).image, 0, 0);
  }, [tile, request]);
  const show = (numbers: Iterable<number>, between: string) =>
    [...numbers].map((each) => shortText(each, 5)).join(between);
  return (
    <>
      <canvas ref={canvas} />
      <span className="inline">
        <span className="muted">{tile?.range && show([tile.range.low, tile.range.high], ' to ')}</span>
        <span className="spacer" />
        <span className="ellipsis">{values && show(values, ', ')}</span>
      </span>
    </>
  );
}

function Card({ probe: { expression, line }, output, own }: { probe: Probe; output?: OutputReport; own?: KeptProbe }) {
  const isShown = useWorkbench((state) => !!output && shownOutput(state)?.name === output.name);
  const drop = () =>
    setState(({ keptProbes }) => ({ keptProbes: keptProbes?.filter((each) => each !== own), output: undefined }));
  return (
    <li>
      <button
        className="quiet"
        title="Show it in the viewer"
        aria-pressed={isShown}
        onClick={() => setState({ output: isShown ? undefined : output?.name })}
      >
        <span className="ellipsis">
          <code>{expression}</code> <span className="muted">line {line}</span>
        </span>
        {output?.info.kind === 'picture' && <Thumbnail output={output} />}
        {output?.info.kind === 'table' && `${output.info.rows} rows`}
        {!output && <span className="muted">No values yet.</span>}
      </button>
      {own && (
        <button className="quiet icon" aria-label={`Drop ${expression}`} onClick={drop}>
          <X />
        </button>
      )}
    </li>
  );
}

/** Of the last run. While an edit runs, the probe has moved and its values have not. */
function outputsOf(result: Result | undefined, probe: Probe): OutputReport[] {
  const alike = [...(result ? probesOf(result.request) : []).entries()].filter(
    ([, each]) => each.expression === probe.expression,
  );
  const [number] = alike.sort(([, a], [, b]) => Math.abs(a.line - probe.line) - Math.abs(b.line - probe.line))[0] ?? [
    -1,
  ];
  return result?.outputs.filter(({ name }) => result.passes.some(({ probes }) => probes?.[number] === name)) ?? [];
}

export function ProbesPane() {
  const result = useWorkbench((state) => state.result);
  const kept = useWorkbench((state) => state.keptProbes) ?? [];
  const probed = useWorkbench((state) => state.probed);
  const all = [
    ...kept.map((own) => ({ probe: own.probe, own })),
    ...(probed ? [{ probe: probed, own: undefined }] : []),
  ];
  if (!all.length) {
    return (
      <p className="empty">
        Select an expression and press <KeysOf id="run.keep-probe" /> to keep its picture here, beside others.
      </p>
    );
  }
  return (
    <ul className="probes" aria-label="Probes">
      {all.flatMap((each) => {
        const outputs = outputsOf(result, each.probe);
        return (outputs.length ? outputs : [undefined]).map((output, at) => (
          <Card key={`${each.own?.mark} ${at}`} {...each} output={output} />
        ));
      })}
    </ul>
  );
}
