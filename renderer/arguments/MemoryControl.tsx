import { FolderOpen } from 'lucide-react';
import { fileBinding } from '../../common/bindings/binding.js';
import type { ArgumentRow } from '../../common/run/report.js';
import { choosePicture } from '../model/input.js';
import { selectedStep } from '../model/selectors.js';
import { bind } from '../model/settings.js';
import { IconButton } from '../ui/IconButton.js';
import { Menu, MenuItem } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { BindingField, Resolved, type ControlProps } from './BindingField.js';

const MOST_STAINS = 8;

export function FileButton({ row }: { row: ArgumentRow }) {
  const label = `Choose a file for ${row.name}`;
  const choose = async () => {
    const path = await choosePicture(label);
    if (path) bind(row, fileBinding(path));
  };
  return <IconButton icon={FolderOpen} label={label} onClick={() => void choose()} />;
}

/** Free text, with a menu of bindings that would fit. */
export function MemoryControl({ row, control }: ControlProps<'memory' | 'text'>) {
  const isLater = useWorkbench((state) => selectedStep(state) !== state.steps[0]);
  const stains = useWorkbench(({ input }) => input?.info.stains?.length ?? 0);
  const ofStains = Array.from({ length: Math.min(stains, MOST_STAINS) }, (_, stain) => `original(channel(${stain}))`);
  const originals = [...(isLater ? ['original'] : []), ...(stains > 1 ? [...ofStains, 'original(all)'] : [])];
  const suggestions = control.suggestions.flatMap((each) => (each === 'input' ? [each, ...originals] : each));
  return (
    <>
      <BindingField row={row} />
      {suggestions.length > 0 && (
        <Menu label={`Suggestions for ${row.name}`}>
          {suggestions.map((binding) => (
            <MenuItem key={binding} checked={binding === row.binding} onSelect={() => bind(row, binding)}>
              <code>{binding}</code>
            </MenuItem>
          ))}
        </Menu>
      )}
      <Resolved row={row} />
      {control.kind === 'memory' && <FileButton row={row} />}
    </>
  );
}
