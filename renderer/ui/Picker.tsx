/** A list that narrows as the user types. */
import type { LucideIcon } from 'lucide-react';
import { useState, type KeyboardEvent } from 'react';
import { closestFirst } from './closeness.js';
import { showDialog } from './Dialog.js';

export interface Choice {
  title: string;
  /** What it is also called. */
  name?: string;
  icon?: LucideIcon;
  /** At the end of the row. */
  hint?: string;
  /** Its tooltip. It is searched too. */
  about?: string;
  run(): unknown;
}

interface Offer {
  title: string;
  /** What one choice is. */
  noun: string;
  choices: Choice[];
}

function matching(choices: Choice[], query: string): Choice[] {
  const words = query.toLowerCase().split(' ');
  const found = choices.filter(({ title, name = '', about = '' }) =>
    words.every((word) => `${title} ${name} ${about}`.toLowerCase().includes(word)),
  );
  return closestFirst(found, query, ({ title, name = title }) => [title, name]);
}

function Picker({ noun, choices, onChoose }: Offer & { onChoose: (choice?: Choice) => void }) {
  const [query, setQuery] = useState('');
  const [active, setActive] = useState(0);
  const found = matching(choices, query);

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === 'Enter') onChoose(found[active]);
    else if (step && found.length) setActive((active + step + found.length) % found.length);
    else return;
    event.preventDefault();
  };

  return (
    <div className="palette">
      <input
        autoFocus
        role="combobox"
        aria-label={noun}
        aria-expanded
        aria-controls="palette-list"
        aria-activedescendant={found.length ? `palette-${active}` : undefined}
        placeholder={`Type part of a ${noun.toLowerCase()}’s name`}
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
      />
      <div id="palette-list" role="listbox" aria-label={`${noun}s`} tabIndex={-1}>
        {found.map((choice, index) => (
          <div
            key={index}
            id={`palette-${index}`}
            ref={index === active ? (row) => row?.scrollIntoView({ block: 'nearest' }) : undefined}
            className="menu-item"
            role="option"
            title={choice.about}
            aria-selected={index === active}
            data-highlighted={index === active || undefined}
            onClick={() => onChoose(choice)}
          >
            <span className="tick">{choice.icon && <choice.icon />}</span>
            <span className="ellipsis">{choice.title}</span>
            {choice.hint && <span className="hint">{choice.hint}</span>}
          </div>
        ))}
      </div>
      {!found.length && <p className="empty">No {noun.toLowerCase()} has that name.</p>}
    </div>
  );
}

export async function pick(offer: Offer): Promise<void> {
  const chosen = await showDialog<Choice>(offer.title, (close) => <Picker {...offer} onChoose={close} />);
  await chosen?.run();
}
