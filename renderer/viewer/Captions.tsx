/** The strip above each picture, which names it and says what is special about how it shows. */
import type { CSSProperties } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isSlide } from '../../common/view/slide.js';
import { isStale } from '../model/request.js';
import { CAPTION_HEIGHT, type Arrangement } from '../model/view/arrangement.js';
import { viewerStore, type Side } from '../model/view/state.js';
import { useArrangement, useTiles, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { titleOf } from './titles.js';

export function StaleMark() {
  return (
    useWorkbench(isStale) && (
      <span className="chip warning stale" title="The source or the settings have changed since this result was made">
        Stale
      </span>
    )
  );
}

function Notes({ side }: { side: Side }) {
  const { zeroAlpha, blank, problem, isDrawn } = useTiles(
    useShallow(({ drawn, problems }) => ({
      zeroAlpha: drawn[side]?.zeroAlpha,
      blank: drawn[side]?.blank,
      problem: problems[side],
      isDrawn: drawn[side] !== undefined,
    })),
  );
  const wantsDifference = useViewer(({ mode }) => mode === 'difference');
  const hasResult = useArrangement(({ after }) => after !== undefined);
  const isResult = useArrangement(({ layers }) => layers[side]?.picture.ref.kind === 'output');
  const hasOverlay = useArrangement(({ layers }) => side === 'before' && layers.overlay !== undefined);
  const isPatch = useWorkbench(({ input, region }) => side !== 'before' && !region && input && isSlide(input.info));
  return (
    <>
      {isPatch && hasResult && (
        <span
          className="chip note"
          title="The kernel runs on what is in view, up to 2048 pixels square. Export runs all of it"
        >
          Part
        </span>
      )}
      {(isResult || hasOverlay) && <StaleMark />}
      {side === 'after' && hasResult && wantsDifference && (
        <span className="chip note">No difference: the sizes differ</span>
      )}
      {zeroAlpha && (
        <span className="chip note" title="Every pixel's alpha is 0, so the picture is shown as if it were opaque">
          Alpha is all 0
        </span>
      )}
      {blank && <span className="chip note">Identical</span>}
      {problem && (
        <span className="chip muted stale" title={problem}>
          {isDrawn ? 'Last view' : 'Not available'}
        </span>
      )}
    </>
  );
}

function NoResult() {
  const text = useWorkbench(({ running, trusted, report }) => {
    if (running) return 'Running…';
    if (trusted && report && !report.ok) return 'No result yet. Problems says why.';
    return report?.ok && trusted ? 'The kernel has no output to show.' : 'Press Run to see the result here.';
  });
  return <p className="empty">{text}</p>;
}

/** In a wipe the two captions share the strip equally, wherever the wipe stands. */
function boxOf({ panels, mode }: Arrangement, side: Side): CSSProperties {
  const { ratio } = viewerStore.getState().canvas;
  const pane = panels.find((panel) => panel.side === side)?.frame;
  if (!pane) return {};
  const width = pane.width / ratio / (mode === 'wipe' ? 2 : 1);
  const left = pane.x / ratio + (mode === 'wipe' && side === 'after' ? width : 0);
  return { left, width, top: pane.y / ratio - CAPTION_HEIGHT, height: pane.height / ratio + CAPTION_HEIGHT };
}

function Caption({ side }: { side: Side }) {
  const box = useArrangement(useShallow((arrangement) => boxOf(arrangement, side)));
  // Where the wanted picture could not be had, an earlier one is still up.
  const last = useTiles(({ drawn, problems }) => (problems[side] ? drawn[side]?.wish.picture : undefined));
  const { title, name, place, format } = useArrangement(useShallow((arrangement) => titleOf(side, arrangement, last)));
  const empty = useArrangement(({ after }) => side === 'after' && !after);
  return (
    <div className="panel" data-side={side} style={box}>
      <div className="caption" style={{ height: CAPTION_HEIGHT }}>
        <strong>{title}</strong>
        {place && <span className="place ellipsis">{place}</span>}
        <span className="ellipsis">
          {name} <span className="muted">{format}</span>
        </span>
        <Notes side={side} />
      </div>
      {empty && <NoResult />}
    </div>
  );
}

export function Captions() {
  const sides = useArrangement(useShallow(({ panels }) => panels.map(({ side }) => side)));
  return sides.map((side) => <Caption key={side} side={side} />);
}
