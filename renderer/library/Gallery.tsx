/** Cards to search and choose from. The focus stays in the search field, from where the arrow keys move the choice. */
import { Hourglass, ImageOff } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent } from 'react';
import { searchLibrary, type Described } from '../../common/library.js';
import { closestFirst } from '../ui/closeness.js';
import { useThumbnail, type Thumbnail } from './thumbnails.js';
import './library.css';

export interface Action {
  label: string;
  hint: string;
  run: () => unknown;
}

export interface GalleryItem extends Described {
  /** Enter and a double click take the first. */
  actions: Action[];
}

const COLUMNS = 5;

const idOf = ({ name }: Described) => `card-${name}`;

interface CardProps {
  item: GalleryItem;
  chosen: boolean;
  onChoose: () => void;
  onTake: () => void;
}

function Preview({ state }: { state: Thumbnail }) {
  if (typeof state === 'object')
    return (
      <div className="thumbnail" aria-hidden title={state.ok ? undefined : state.findings[0]?.message}>
        {state.ok ? <img src={state.value} alt="" draggable={false} /> : <ImageOff />}
      </div>
    );
  return (
    <div
      className={`thumbnail ${state ?? 'waiting'}`}
      aria-hidden
      title="A preview is made once, on your device. The entry can be used now."
    >
      <Hourglass size={16} />
    </div>
  );
}

function Card({ item, chosen, onChoose, onTake }: CardProps) {
  const card = useRef<HTMLDivElement>(null);
  const thumbnail = useThumbnail(card, item.name);
  useEffect(() => {
    if (chosen) card.current!.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  return (
    <div
      ref={card}
      id={idOf(item)}
      data-pictured={item.name}
      role="option"
      aria-selected={chosen}
      onClick={onChoose}
      onDoubleClick={onTake}
    >
      <Preview state={thumbnail} />
      <div className="ellipsis">{item.title}</div>
    </div>
  );
}

/** The item that lies above or below one on screen, where each group starts a row. */
function neighbour(groups: GalleryItem[][], item: GalleryItem, rowsDown: number): GalleryItem | undefined {
  const rows = groups.flatMap((group) =>
    Array.from({ length: Math.ceil(group.length / COLUMNS) }, (_, i) => group.slice(i * COLUMNS, (i + 1) * COLUMNS)),
  );
  const at = rows.findIndex((row) => row.includes(item));
  const row = rows[at + rowsDown];
  return row?.[rows[at]!.indexOf(item)] ?? row?.at(-1);
}

export function Gallery({ items, onAction }: { items: GalleryItem[]; onAction: (action?: Action) => void }) {
  const [query, setQuery] = useState('');
  const [picked, setPicked] = useState<GalleryItem>();
  const matches = searchLibrary(items, query);
  const groups = [...new Set(matches.map(({ group }) => group))].map((name) =>
    matches.filter(({ group }) => group === name),
  );
  const found = groups.flat();
  const chosen = picked ?? closestFirst(found, query, ({ name, title }) => [name, title])[0];

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    if (!chosen || event.shiftKey || event.nativeEvent.isComposing) return;
    const { selectionStart } = event.currentTarget;
    const at = found.indexOf(chosen);
    const moves: Partial<Record<string, GalleryItem>> = {
      ArrowUp: neighbour(groups, chosen, -1),
      ArrowDown: neighbour(groups, chosen, 1),
      ...(selectionStart === query.length && { ArrowLeft: found[at - 1], ArrowRight: found[at + 1] }),
    };
    if (event.key === 'Enter') onAction(chosen.actions[0]);
    else if (moves[event.key]) setPicked(moves[event.key]);
    else return;
    event.preventDefault();
  }

  return (
    <div className="gallery">
      <input
        autoFocus
        role="combobox"
        aria-label="Search the library"
        aria-expanded
        aria-controls="gallery-cards"
        aria-activedescendant={chosen && idOf(chosen)}
        placeholder="Search by name or purpose: blur, edges, count…"
        value={query}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setQuery(event.target.value);
          setPicked(undefined);
        }}
      />
      <div
        id="gallery-cards"
        role="listbox"
        aria-label="Library"
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
      >
        {groups.map((group) => (
          <div
            key={group[0]!.group}
            role="group"
            aria-label={group[0]!.group}
            style={{ gridTemplateColumns: `repeat(${COLUMNS}, minmax(0, 1fr))` }}
          >
            <h3 aria-hidden>{group[0]!.group}</h3>
            {group.map((item) => (
              <Card
                key={item.name}
                item={item}
                chosen={item === chosen}
                onChoose={() => setPicked(item)}
                onTake={() => onAction(item.actions[0])}
              />
            ))}
          </div>
        ))}
        {!chosen && <p className="empty">Nothing in the library has all of those words.</p>}
      </div>
      <footer>
        <p aria-live="polite">
          <strong>{chosen?.title}</strong> <code className="muted">{chosen?.name}</code>
          <br />
          {chosen?.about}
        </p>
        {chosen?.actions.map((action, index) => (
          <button
            key={action.label}
            className={index ? undefined : 'primary'}
            title={action.hint}
            onClick={() => onAction(action)}
          >
            {action.label}
          </button>
        ))}
      </footer>
    </div>
  );
}
