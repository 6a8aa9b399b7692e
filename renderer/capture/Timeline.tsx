/** The threads' calls and the queues' commands over time, under a bar that says where the time goes. */
import { useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { KeyboardEvent, MouseEvent, PointerEvent, WheelEvent } from 'react';
import type { CaptureSummary } from '../../common/capture/views/protocol.js';
import { ACTIVITIES, type Activity } from '../../common/capture/views/timeline.js';
import { showMs, showShare } from '../../common/profile/figures.js';
import { clamp } from '../../common/view/viewport.js';
import { bridge } from '../model/bridge.js';
import { useInk } from '../ui/ink.js';
import { useSize } from '../ui/use-size.js';
import { LANE, paintTimeline, RULER, type Stretch } from './paint-timeline.js';
import { goToCall, useCapture } from './state.js';
import { useReply } from './use-reply.js';

const SHORTEST_MS = 0.002;
/** In CSS pixels: how far a click may miss a span, or move before it is a drag. */
const SLACK = 4;

function Shares({ ms, shares }: CaptureSummary) {
  const spent = (Object.keys(ACTIVITIES) as Activity[]).filter((each) => shares[each] > 0);
  return (
    <ul className="shares" aria-label="Where the time goes">
      <li>
        <b>{showMs(ms)}</b>
      </li>
      {spent
        .toSorted((a, b) => shares[b] - shares[a])
        .map((each) => (
          <li key={each} title={showMs(shares[each])}>
            <i className="swatch" data-activity-kind={each} /> {ACTIVITIES[each]}{' '}
            <span className="muted">{showShare(shares[each] / ms)}</span>
          </li>
        ))}
    </ul>
  );
}

export function Timeline({ summary }: { summary: CaptureSummary }) {
  const whole = Math.max(summary.ms, SHORTEST_MS);
  const [canvas, { width }] = useSize<HTMLCanvasElement>();
  const [stretch, setStretch] = useState<Stretch>([0, whole]);
  const [from, to] = stretch;
  const length = to - from;
  const selected = useCapture(({ details }) => details?.spans);
  const lanes = useReply(useCallback(() => bridge.captureSpans(from, to, Math.max(width, 1)), [from, to, width]));
  const ink = useInk();
  const [hint, setHint] = useState('');
  const drag = useRef<{ x: number; from: number; hasMoved: boolean }>(undefined);

  useEffect(
    () => paintTimeline(canvas.current!, { stretch, lanes: lanes ?? [], selected: selected ?? [], ink }),
    [canvas, stretch, lanes, selected, ink, width],
  );

  function show(start: number, wanted = length): void {
    const kept = clamp(wanted, SHORTEST_MS, whole);
    const first = clamp(start, 0, whole - kept);
    setStretch([first, first + kept]);
  }
  const zoom = (factor: number, at: number) => {
    const kept = clamp(length * factor, SHORTEST_MS, whole);
    show(at - ((at - from) * kept) / length, kept);
  };
  const own = selected?.at(-1);
  const fitSelected = () => own && show(2 * own.from - own.to, 3 * (own.to - own.from));
  const keepInView = useEffectEvent(() => own && (own.to < from || own.from > to) && show(own.from - length / 2));
  useEffect(() => void keepInView(), [own]);

  const timeAt = ({ nativeEvent }: MouseEvent) => from + (nativeEvent.offsetX / width) * length;
  function spanAt(event: MouseEvent) {
    const [at, spans = []] = [timeAt(event), lanes?.[Math.floor((event.nativeEvent.offsetY - RULER) / LANE)]];
    const within = (slack: number) => spans.find((span) => span.from - slack <= at && at <= span.to + slack);
    return within(0) ?? within((SLACK / width) * length);
  }
  function onPointerMove(event: PointerEvent): void {
    const span = spanAt(event);
    setHint(span ? `#${span.call + 1} ${span.name}, ${showMs(span.to - span.from)}` : '');
    const moved = drag.current && event.clientX - drag.current.x;
    if (drag.current && moved && (drag.current.hasMoved ||= Math.abs(moved) > SLACK))
      show(drag.current.from - (moved / width) * length);
  }
  function onPointerUp(event: PointerEvent): void {
    const span = drag.current && !drag.current.hasMoved && spanAt(event);
    drag.current = undefined;
    if (span) void goToCall(span.call);
  }
  const onWheel = (event: WheelEvent) =>
    Math.abs(event.deltaX) > Math.abs(event.deltaY)
      ? show(from + (event.deltaX / width) * length)
      : zoom(2 ** (event.deltaY / 200), timeAt(event));
  function onKeyDown(event: KeyboardEvent): void {
    const centre = own && own.from >= from && own.from <= to ? own.from : from + length / 2;
    const actions: Record<string, (() => void) | undefined> = {
      ArrowLeft: () => show(from - length / 5),
      ArrowRight: () => show(from + length / 5),
      '+': () => zoom(0.5, centre),
      '=': () => zoom(0.5, centre),
      '-': () => zoom(2, centre),
      '0': () => show(0, whole),
      Enter: fitSelected,
    };
    actions[event.key]?.();
  }

  return (
    <section className="timeline" aria-label="Timeline">
      <Shares {...summary} />
      <div className="lanes">
        <div style={{ paddingTop: RULER }}>
          {summary.lanes.map((name, at) => (
            <div key={at} className="ellipsis muted" title={name} style={{ lineHeight: `${LANE}px` }}>
              {name}
            </div>
          ))}
        </div>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Timeline from ${showMs(from)} to ${showMs(to)}`}
          title={hint || 'Scroll or + and − to zoom, drag or arrows to move, Enter for the selected call, 0 for all'}
          tabIndex={0}
          style={{ height: RULER + LANE * summary.lanes.length }}
          onPointerDown={({ clientX: x, currentTarget, pointerId }) => {
            currentTarget.setPointerCapture(pointerId);
            drag.current = { x, from, hasMoved: false };
          }}
          onDoubleClick={(event) => (spanAt(event) ? fitSelected() : show(0, whole))}
          {...{ onPointerMove, onPointerUp, onWheel, onKeyDown }}
        />
      </div>
    </section>
  );
}
