import { BookOpen, X } from 'lucide-react';
import { Tabs } from 'radix-ui';
import { closeTab } from '../model/closing.js';
import { selectDocument } from '../model/selection.js';
import { isUnsaved } from '../model/selectors.js';
import type { KernelDocument } from '../model/store.js';
import { UnsavedMark } from '../ui/UnsavedMark.js';
import { useWorkbench } from '../ui/use-workbench.js';

/** Keeps the tab in front in sight, also while the list narrows. */
function reveal(tab: HTMLDivElement) {
  const observer = new ResizeObserver(() => tab.scrollIntoView({ inline: 'nearest', block: 'nearest' }));
  for (const element of [tab, tab.parentElement!]) observer.observe(element);
  return () => observer.disconnect();
}

function DocumentTab({ document }: { document: KernelDocument }) {
  const { id, name, path, library } = document;
  const active = useWorkbench((state) => state.document === id);
  return (
    <Tabs.Trigger asChild value={String(id)} aria-controls="editor-place">
      <div
        ref={active ? reveal : undefined}
        aria-label={name}
        title={path ?? (library ? 'From the library' : 'Not saved yet')}
        onAuxClick={({ button }) => button === 1 && void closeTab(id)}
        onKeyDown={({ key }) => key === 'Delete' && void closeTab(id)}
      >
        {library && <BookOpen />}
        <span className="ellipsis">{name}</span>
        {isUnsaved(document) && <UnsavedMark />}
        {/* A tab may hold no control. The keyboard closes it with Delete. */}
        <span
          className="close"
          aria-hidden
          title="Close"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => void closeTab(id)}
        >
          <X />
        </span>
      </div>
    </Tabs.Trigger>
  );
}

export function DocumentTabs() {
  const documents = useWorkbench((state) => state.documents);
  const active = useWorkbench((state) => state.document);
  return (
    <Tabs.Root
      style={{ display: 'contents' }}
      value={String(active)}
      onValueChange={(id) => selectDocument(Number(id))}
    >
      <Tabs.List
        className="document-tabs"
        aria-label="Kernel files"
        onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
      >
        {documents.map((document) => document.open && <DocumentTab key={document.id} document={document} />)}
      </Tabs.List>
    </Tabs.Root>
  );
}
