import { Field } from '../ui/Field.js';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.js';
import { BindingField, type ControlProps } from './BindingField.js';
import { cellText, gridBinding, presetsFor, resized, sumOf } from './masks.js';
import { FileButton } from './MemoryControl.js';
import { useCells } from './use-cells.js';

const SIDES = [3, 5, 7, 9];

/** `1/9` in a cell means a ninth, although in a binding it divides integers. */
const asRealDivision = (text: string) => text.replace(/^(-?\d+)\s*\/\s*(\d+)$/, '$1.0 / $2');

export function GridControl({ row, control: { rows: weights } }: ControlProps<'grid'>) {
  const [rows, set] = useCells<(number | string)[][]>(row, weights, gridBinding);
  const width = rows[0]?.length ?? 0;
  const sum = sumOf(weights);
  const setCell = (x: number, y: number, text: string) =>
    set(rows.map((cells, j) => cells.map((cell, i) => (i === x && j === y ? asRealDivision(text) || 0 : cell))));
  const sizes = [...SIDES.map((side) => [side, side] as const), ...SIDES.map((side) => [side, 1] as const)];

  return (
    <>
      <BindingField row={row} />
      <Menu label={`Size of ${row.name}`} face={`${width}×${rows.length}`}>
        {sizes.map(([across, down]) => (
          <MenuItem
            key={`${across} ${down}`}
            checked={across === width && down === rows.length}
            onSelect={() => set(resized(rows, down, across))}
          >
            {across}×{down}
          </MenuItem>
        ))}
      </Menu>
      <Menu label={`Presets for ${row.name}`} face="Presets">
        {Object.entries(presetsFor(rows.length, width)).map(([name, mask]) => (
          <MenuItem key={name} onSelect={() => set(mask)}>
            {name}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem
          disabled={sum === 0}
          hint={`sum ${Number(sum.toPrecision(4))}`}
          onSelect={() => set(weights.map((cells) => cells.map((cell) => cell / sum)))}
        >
          Scale to a sum of 1
        </MenuItem>
      </Menu>
      <FileButton row={row} />
      <div className="second-line">
        <div className="mask" style={{ gridTemplateColumns: `repeat(${width}, minmax(34px, 56px))` }}>
          {rows.flatMap((cells, y) =>
            cells.map((cell, x) => (
              <Field
                key={`${x} ${y}`}
                label={`${row.name} row ${y + 1} column ${x + 1}`}
                value={cellText(cell)}
                onCommit={(text) => setCell(x, y, text)}
                onFocus={({ target }) => target.select()}
              />
            )),
          )}
        </div>
      </div>
    </>
  );
}
