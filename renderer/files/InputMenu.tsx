import { Image } from 'lucide-react';
import { CommandItem, CommandItems, Menu, MenuSeparator } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';

export function InputMenu() {
  const name = useWorkbench(({ input }) => input?.name);
  return (
    <Menu label="Input picture" emblem={Image} face={<span className="ellipsis">{name ?? 'No picture'}</span>}>
      <CommandItems of={['file.open-picture', 'file.open-picture-folder', 'file.open-raw', 'file.paste-picture']} />
      <MenuSeparator />
      <CommandItem command="file.name-axes" />
      <MenuSeparator />
      <CommandItem command="help.sample" />
    </Menu>
  );
}
