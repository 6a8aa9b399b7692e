/** A row under the viewer for each axis of the input beyond x and y. */
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { TINTS } from '../../common/view/colour-maps.js';
import { durationText, lengthText } from '../../common/view/numbers.js';
import { rereadInput, turnToPage } from '../model/input.js';
import { showFindings } from '../model/notices.js';
import { countAlong, isHeld, moveTo, positionOf, processOnly, type StackAxis } from '../model/position.js';
import { setState, type Input } from '../model/store.js';
import { lookOfStain } from '../model/view/layers.js';
import { CommandButton } from '../ui/CommandButton.js';
import { cssColour } from '../ui/ink.js';
import { Select, choicesOf } from '../ui/Select.js';
import { useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';

interface SliderProps {
  label: string;
  count: number;
  index: number;
  disabled?: boolean;
  /** What the index stands for: a name, a depth or a time. */
  meaning?: ReactNode;
  onMove: (index: number) => void;
}

function Slider({ label, count, index, disabled, meaning, onMove }: SliderProps) {
  return (
    <>
      <span className="muted">{label}</span>
      <input
        type="range"
        aria-label={label}
        max={count - 1}
        value={index}
        disabled={disabled}
        onChange={({ target }) => onMove(target.valueAsNumber)}
        // The viewer's single keys work again once the drag is over.
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
      />
      <span className="axis-index" title={`They count from 0 to ${count - 1}`}>
        {index} <span className="muted">/ {count - 1}</span>
      </span>
      <span className="inline axis-meaning">{meaning}</span>
    </>
  );
}

interface AxisProps {
  axis: StackAxis;
  label: string;
  meaning: (index: number) => ReactNode;
  children: ReactNode;
}

function Axis({ axis, label, meaning, children }: AxisProps) {
  const [count, index, isOnly] = useWorkbench(
    useShallow((work) => [countAlong(work, axis), positionOf(work)[axis], isHeld(work, axis)] as const),
  );
  if (count < 2 && !isOnly) return null;
  const onMove = (to: number) => moveTo({ [axis]: to });
  return (
    <div className="axis">
      <Slider {...{ label, count, index, onMove }} disabled={isOnly} meaning={meaning(index)} />
      <span className="axis-tools">
        {isOnly ? <CommandButton command={`run.only-${axis}`} text="Only this one" /> : children}
      </span>
    </div>
  );
}

function StainName({ channel, name }: { channel: number; name?: string }) {
  const tint = useViewer((viewer) => lookOfStain(viewer, channel).tint);
  return (
    <>
      <span className="swatch" style={{ background: cssColour(TINTS[tint]) }} />
      <span className="ellipsis" title={name}>
        {name}
      </span>
    </>
  );
}

function StainChoice({ names, picked }: { names: readonly string[]; picked?: number }) {
  return (
    <Select
      aria-label="Stain to process"
      title="Stain to process (Shift+O)"
      value={picked}
      choices={[[undefined, 'Process all'], ...names.map((name, channel) => [channel, `Only ${name}`] as const)]}
      onChange={(channel) => processOnly('channel', channel)}
    />
  );
}

function PlanesChoice() {
  const planes = useWorkbench((work) => work.planes);
  return (
    <Select
      aria-label="Volumes or planes"
      title="Whether 3-D kernels get the volume, or each slice alone (Shift+P)"
      value={planes ? 'planes' : 'volumes'}
      choices={choicesOf({ volumes: 'As a volume', planes: 'As planes' })}
      onChange={(choice) => setState({ planes: choice === 'planes' })}
    />
  );
}

function Pages({ count, shown }: { count: number; shown: number }) {
  // The thumb follows the hand, ahead of the decoder.
  const [dragged, setDragged] = useState<number>();
  if (dragged === shown) setDragged(undefined);
  function turn(page: number): void {
    setDragged(page);
    turnToPage(page);
  }
  return (
    <div className="axis">
      <Slider label="Page" count={count} index={dragged ?? shown} onMove={turn} />
      <span className="axis-tools">
        <CommandButton command="file.whole-picture" text="Take the whole file" />
      </span>
    </div>
  );
}

function Series({ input: { ref, info } }: { input: Input }) {
  const { series = [] } = info.file ?? {};
  if (series.length < 2 || ref.kind !== 'file') return null;
  return (
    <label className="axis">
      <span className="muted">Series</span>
      <Select
        aria-label="Series"
        value={ref.series ?? 0}
        choices={series.map(({ name, width, height }, index) => [index, `${index}: ${name} ${width}×${height}`])}
        onChange={(index) => void rereadInput({ series: index }).then(showFindings)}
      />
    </label>
  );
}

export function AxesBar() {
  const input = useWorkbench((work) => (work.input?.ref.kind === 'file' ? work.input : undefined));
  const isPlaying = useViewer(({ playing }) => playing !== undefined);
  if (input?.ref.kind !== 'file') return null;
  const { ref, info, picks } = input;
  const { stains = [], spacing, interval } = info;
  const isUnnamed = ref.axes ?? info.file?.findings.some(({ code }) => code === 'axes-assumed');
  const naming = isUnnamed && <CommandButton command="file.name-axes" text="Axes…" />;
  return (
    <div className="axes-bar" role="group" aria-label="Axes">
      <Series input={input} />
      {ref.page !== undefined && info.pages > 1 && <Pages key={ref.path} count={info.pages} shown={ref.page} />}
      <Axis axis="channel" label="Stain" meaning={(channel) => <StainName channel={channel} name={stains[channel]} />}>
        {!info.depth && !info.times && naming}
        <CommandButton command="view.composite" />
        <StainChoice names={stains} picked={picks?.channel} />
      </Axis>
      <Axis axis="slice" label="Slice" meaning={(slice) => spacing?.z && lengthText(slice * spacing.z, spacing.unit)}>
        {naming}
        <CommandButton command="view.sections" />
        <CommandButton command="view.projection" />
        <PlanesChoice />
      </Axis>
      <Axis axis="time" label="Time" meaning={(time) => interval && durationText(time * interval)}>
        {!info.depth && naming}
        <CommandButton command={isPlaying ? 'view.pause' : 'view.play'} />
      </Axis>
    </div>
  );
}
