/** Each stain's colour and range, and whether the composite has it. */
import { useShallow } from 'zustand/react/shallow';
import { TINT_NAMES } from '../../common/view/colour-maps.js';
import type { DisplayRange } from '../../common/view/protocol.js';
import { lookOfStain } from '../model/view/layers.js';
import { viewerStore, type StainLook } from '../model/view/state.js';
import type { Tiles } from '../model/view/tiles.js';
import { Select } from '../ui/Select.js';
import { useTiles, useViewer } from '../ui/use-view.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { RangeFields } from './RangeFields.js';

function drawnRange({ drawn: { before } }: Tiles, channel: number): DisplayRange | undefined {
  const layer = before?.wish.layer;
  const layers = layer?.kind === 'composite' ? layer.stains : layer?.kind === 'picture' ? [layer] : [];
  return (before?.ranges ?? [before?.range])[layers.findIndex(({ source }) => source.ref.part?.channel === channel)];
}

function Stain({ channel, name }: { channel: number; name: string }) {
  const { tint, range, isHidden } = useViewer(useShallow((viewer) => lookOfStain(viewer, channel)));
  const found = useTiles(useShallow((tiles) => drawnRange(tiles, channel)));
  const composite = useWorkbench((work) => work.composite);
  const change = (part: Partial<StainLook>) =>
    viewerStore.setState(({ stains }) => ({ stains: { ...stains, [channel]: { ...stains[channel], ...part } } }));
  return (
    <div className="stain" role="group" aria-label={name}>
      <div className="inline">
        <label className="inline spacer">
          {composite && <input type="checkbox" checked={!isHidden} onChange={() => change({ isHidden: !isHidden })} />}
          <span className="ellipsis">{name}</span>
        </label>
        <Select aria-label="Colour" value={tint} choices={TINT_NAMES} onChange={(chosen) => change({ tint: chosen })} />
      </div>
      <RangeFields range={range} found={found} onChange={(chosen) => change({ range: chosen })} />
    </div>
  );
}

export const StainSettings = ({ names }: { names: readonly string[] }) =>
  names.map((name, channel) => <Stain key={channel} channel={channel} name={name} />);
