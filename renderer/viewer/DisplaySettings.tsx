/** Display range and colour map for each side, and the overlay. */
import { Contrast } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useShallow } from 'zustand/react/shallow';
import { COLOUR_MAP_NAMES, colourAt, type ColourMapName } from '../../common/view/colour-maps.js';
import { shortText } from '../../common/view/numbers.js';
import type { DisplayRange, Look } from '../../common/view/protocol.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { DEFAULT_LOOKS, viewerStore, type Side, type ViewerState } from '../model/view/state.js';
import { cssColour } from '../ui/ink.js';
import { useArrangement, useTiles, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { titleOf } from './titles.js';

const RANGE_LABELS = { auto: 'Automatic', extent: 'Min to max', robust: '0.5% to 99.5%', fixed: 'Fixed' };

const rampOf = (map: ColourMapName) =>
  `linear-gradient(to right, ${[0, 16, 48, 88, 128, 168, 208, 240, 255].map((level) => cssColour(colourAt(map, level))).join()})`;

function changeLook(side: Side, change: Partial<Look>): void {
  const series = change.range && { series: arrangementStore.getState().layers[side]?.picture.series };
  viewerStore.setState(({ looks }) => ({ looks: { ...looks, [side]: { ...looks[side], ...change, ...series } } }));
}

function RangeEnd({ side, range, end }: { side: Side; range: DisplayRange; end: keyof DisplayRange }) {
  const text = shortText(range[end], 6);
  function commit(field: HTMLInputElement): void {
    const value = field.value.trim() ? Number(field.value) : NaN;
    if (!Number.isFinite(value)) field.value = text;
    else if (field.value !== text) changeLook(side, { range: { ...range, [end]: value } });
  }
  return (
    <input
      key={text}
      aria-label={end === 'low' ? 'Low' : 'High'}
      defaultValue={text}
      onBlur={({ currentTarget }) => commit(currentTarget)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget)}
    />
  );
}

function LookSettings({ side }: { side: Side }) {
  const title = useArrangement((arrangement) => titleOf(side, arrangement).title);
  const colours = useViewer(({ looks }) => looks[side].colourMap);
  const layer = useArrangement(({ layers }) => layers[side]?.layer);
  const look = layer && 'look' in layer ? layer.look : DEFAULT_LOOKS[side];
  const found = useTiles(useShallow(({ drawn }) => drawn[side]?.range)) ?? { low: 0, high: 1 };
  const [rule, range] = typeof look.range === 'object' ? ['fixed', look.range] : [look.range, found];
  const choose = (chosen: keyof typeof RANGE_LABELS) =>
    changeLook(side, { range: chosen === 'fixed' ? range : chosen });
  return (
    <fieldset>
      <legend>{title}</legend>
      <div className="row">
        <select
          aria-label="Range"
          value={rule}
          onChange={({ target }) => choose(target.value as keyof typeof RANGE_LABELS)}
        >
          {Object.entries(RANGE_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
        <RangeEnd side={side} range={range} end="low" />
        <span className="muted">to</span>
        <RangeEnd side={side} range={range} end="high" />
      </div>
      <div className="row">
        {COLOUR_MAP_NAMES.map((colourMap) => (
          <button
            key={colourMap}
            className="colour-map"
            title={colourMap}
            aria-label={colourMap}
            aria-pressed={colours === colourMap}
            style={{ backgroundImage: rampOf(colourMap) }}
            onClick={() => changeLook(side, { colourMap })}
          />
        ))}
      </div>
    </fieldset>
  );
}

function OverlaySettings() {
  const overlay = useViewer((viewer) => viewer.overlay);
  const names = useWorkbench(
    useShallow(
      ({ result }) => result?.outputs.filter(({ info }) => info.kind === 'picture').map(({ name }) => name) ?? [],
    ),
  );
  const change = (part: Partial<ViewerState['overlay']>) => viewerStore.setState({ overlay: { ...overlay, ...part } });
  return (
    <fieldset disabled={names.length === 0}>
      <legend>Overlay on the input</legend>
      <div className="row">
        <select
          aria-label="Overlay"
          value={overlay.output ?? ''}
          onChange={({ target }) => change({ output: target.value || undefined })}
        >
          <option value="">None</option>
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <select
          aria-label="Overlay kind"
          value={overlay.kind}
          onChange={({ target }) => change({ kind: target.value as typeof overlay.kind })}
        >
          <option value="mask">Mask</option>
          <option value="labels">Labels</option>
        </select>
        <input
          type="range"
          aria-label="Overlay opacity"
          title="Opacity"
          min={0.1}
          max={1}
          step={0.05}
          value={overlay.opacity}
          onChange={({ target }) => change({ opacity: target.valueAsNumber })}
        />
      </div>
    </fieldset>
  );
}

export function DisplaySettings() {
  const sides = useArrangement(
    useShallow(({ layers }) => (['before', 'after', 'difference'] as const).filter((side) => layers[side])),
  );
  const changed = useViewer(({ looks, overlay }) => looks !== DEFAULT_LOOKS || overlay.output !== undefined);
  const reset = () =>
    viewerStore.setState(({ overlay }) => ({ looks: DEFAULT_LOOKS, overlay: { ...overlay, output: undefined } }));
  return (
    <Popover.Root>
      <Popover.Trigger
        className={changed ? 'quiet note' : 'quiet'}
        title="Range, colour map and overlay"
        disabled={sides.length === 0}
      >
        <Contrast />
        Display
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content className="menu display-settings" align="start" sideOffset={3} collisionPadding={8}>
          {sides.map((side) => (
            <LookSettings key={side} side={side} />
          ))}
          {!sides.includes('difference') && <OverlaySettings />}
          <button disabled={!changed} onClick={reset}>
            Reset
          </button>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
