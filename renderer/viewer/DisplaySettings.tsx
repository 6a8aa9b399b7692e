/** Display range and colour map for each side, and the overlay. */
import { Contrast } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useShallow } from 'zustand/react/shallow';
import { COLOUR_MAP_NAMES, colourAt, type ColourMapName } from '../../common/view/colour-maps.js';
import type { Look } from '../../common/view/protocol.js';
import { arrangementStore } from '../model/view/arrangement.js';
import { hasStains } from '../model/view/layers.js';
import { isLabels } from '../model/view/pictures.js';
import { DEFAULT_LOOKS, viewerStore, type Side, type ViewerState } from '../model/view/state.js';
import { cssColour } from '../ui/ink.js';
import { Select, choicesOf } from '../ui/Select.js';
import { useArrangement, useTiles, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { RangeFields } from './RangeFields.js';
import { StainSettings } from './StainSettings.js';
import { titleOf } from './titles.js';

const rampOf = (map: ColourMapName) =>
  `linear-gradient(to right, ${[0, 16, 48, 88, 128, 168, 208, 240, 255].map((level) => cssColour(colourAt(map, level))).join()})`;

function changeLook(side: Side, change: Partial<Look>): void {
  const series = change.range && { series: arrangementStore.getState().layers[side]?.picture.series };
  viewerStore.setState(({ looks }) => ({ looks: { ...looks, [side]: { ...looks[side], ...change, ...series } } }));
}

function LookSettings({ side }: { side: Side }) {
  const title = useArrangement((arrangement) => titleOf(side, arrangement).title);
  const layer = useArrangement(({ layers }) => layers[side]?.layer);
  const own = layer?.kind === 'composite' ? layer.stains[0] : layer;
  const look = own && 'look' in own ? own.look : DEFAULT_LOOKS[side];
  const colours = useViewer(({ looks }) => (look.colourMap === 'labels' ? 'labels' : looks[side].colourMap));
  const found = useTiles(useShallow(({ drawn }) => drawn[side]?.range));
  const stains = useArrangement(({ input, layers }) =>
    hasStains(input) && layers[side]?.picture.whole === input?.whole ? input?.whole?.info.stains : undefined,
  );
  return (
    <fieldset>
      <legend>{title}</legend>
      {stains ? (
        <StainSettings names={stains} />
      ) : (
        <RangeFields range={look.range} found={found} onChange={(range) => changeLook(side, { range })} />
      )}
      <div className="inline" hidden={layer?.kind === 'composite'}>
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

const KINDS = choicesOf({ mask: 'Mask', labels: 'Labels', outlines: 'Outlines' });

function OverlaySettings() {
  const overlay = useViewer((viewer) => viewer.overlay);
  const names = useWorkbench(
    useShallow(
      ({ result }) => result?.outputs.filter(({ info }) => info.kind === 'picture').map(({ name }) => name) ?? [],
    ),
  );
  const change = (part: Partial<ViewerState['overlay']>) => viewerStore.setState({ overlay: { ...overlay, ...part } });
  const choose = (output?: string) =>
    change({ output, kind: output && isLabels(output) && overlay.kind === 'mask' ? 'outlines' : overlay.kind });
  return (
    <fieldset disabled={names.length === 0}>
      <legend>Overlay on the input</legend>
      <div className="inline">
        <Select
          aria-label="Overlay"
          value={overlay.output}
          choices={[[undefined, 'None'], ...names.filter(isLabels), ...names.filter((name) => !isLabels(name))]}
          onChange={choose}
        />
      </div>
      <div className="inline">
        <Select aria-label="Overlay kind" value={overlay.kind} choices={KINDS} onChange={(kind) => change({ kind })} />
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
  const changed = useViewer(
    ({ looks, stains, overlay }) =>
      looks !== DEFAULT_LOOKS || Object.keys(stains).length > 0 || overlay.output !== undefined,
  );
  const reset = () =>
    viewerStore.setState(({ overlay }) => ({
      looks: DEFAULT_LOOKS,
      stains: {},
      overlay: { ...overlay, output: undefined },
    }));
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
