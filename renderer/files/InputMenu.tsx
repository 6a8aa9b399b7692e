import { Image } from 'lucide-react';
import { useState } from 'react';
import { turnToPage } from '../model/input.js';
import { CommandItem, Menu, MenuSeparator } from '../ui/Menu.js';
import { useWorkbench } from '../ui/use-workbench.js';

function PageSlider({ pages, shown }: { pages: number; shown: number }) {
  // The thumb follows the hand, ahead of the decoder.
  const [dragged, setDragged] = useState<number>();
  if (dragged === shown) setDragged(undefined);
  return (
    <label className="inline page-slider">
      <input
        type="range"
        aria-label="Page"
        max={pages - 1}
        value={dragged ?? shown}
        onChange={({ target }) => {
          setDragged(target.valueAsNumber);
          turnToPage(target.valueAsNumber);
        }}
      />
      <span className="muted" style={{ minWidth: `${2 * String(pages).length + 2}ch` }}>
        {shown + 1} / {pages}
      </span>
    </label>
  );
}

export function InputMenu() {
  const name = useWorkbench(({ input }) => input?.name);
  const stack = useWorkbench(({ input }) => (input && input.info.pages > 1 ? input : undefined));
  return (
    <>
      <Menu label="Input picture" emblem={Image} face={<span className="ellipsis">{name ?? 'No picture'}</span>}>
        <CommandItem command="file.open-picture" />
        <CommandItem command="file.open-raw" />
        <CommandItem command="file.paste-picture" />
        <MenuSeparator />
        <CommandItem command="help.sample" />
      </Menu>
      {stack?.ref.kind === 'file' && (
        <PageSlider key={stack.ref.path} pages={stack.info.pages} shown={stack.ref.page ?? 0} />
      )}
    </>
  );
}
