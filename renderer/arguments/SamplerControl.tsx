import { ADDRESSINGS, DEFAULT_SAMPLER, FILTERS, samplerBinding } from '../../common/bindings/binding.js';
import { peekBinding } from '../../common/plan/infer.js';
import type { SamplerSettings } from '../../common/source/facts.js';
import { bind } from '../model/settings.js';
import { Menu, MenuHeading, MenuItem } from '../ui/Menu.js';
import { BindingField, type ControlProps } from './BindingField.js';

function settingsOf(text: string): SamplerSettings {
  const binding = peekBinding(text);
  return binding?.kind === 'sampler' ? binding.settings : DEFAULT_SAMPLER;
}

export function SamplerControl({ row }: ControlProps<'sampler'>) {
  const settings = settingsOf(row.binding);
  const item = <Key extends keyof SamplerSettings>(key: Key, value: SamplerSettings[Key], label: string) => (
    <MenuItem
      key={label}
      checked={settings[key] === value}
      onSelect={() => bind(row, samplerBinding({ ...settings, [key]: value }))}
    >
      {label}
    </MenuItem>
  );
  return (
    <>
      <BindingField row={row} />
      <Menu label={`Settings of ${row.name}`}>
        <MenuHeading>Filter</MenuHeading>
        {FILTERS.map((filter) => item('filter', filter, filter))}
        <MenuHeading>Past the edge</MenuHeading>
        {ADDRESSINGS.map((addressing) => item('addressing', addressing, addressing))}
        <MenuHeading>Coordinates</MenuHeading>
        {item('normalized', false, 'pixels')}
        {item('normalized', true, 'normalized')}
      </Menu>
    </>
  );
}
