import { LibraryBig } from 'lucide-react';
import { EXAMPLES } from '../../common/examples.js';
import type { LibraryEntry } from '../../common/library.js';
import { bridge } from '../model/bridge.js';
import { addLibraryPass, newKernel, openLibraryEntry } from '../model/kernels.js';
import { isPipeline } from '../model/selectors.js';
import { getState } from '../model/store.js';
import { inMenu } from '../ui/commands.js';
import { showDialog } from '../ui/Dialog.js';
import { declareFeature } from '../ui/feature.js';
import { openExample } from './examples.js';
import { Gallery, type Action, type GalleryItem } from './Gallery.js';

function entryItem(entry: LibraryEntry, adding: boolean): GalleryItem {
  const open = { label: 'Open', hint: 'Run it alone on the picture', run: () => openLibraryEntry(entry) };
  const add = {
    label: 'Add as a Pass',
    hint: 'Run it after the passes that you have',
    run: () => addLibraryPass(entry),
  };
  const copy = {
    label: 'Edit a Copy',
    hint: 'Open its source as a new kernel of your own',
    run: () => newKernel(entry.source, `my-${entry.name}.cl`),
  };
  // In a pipeline a tab does not run by being opened.
  return { ...entry, actions: adding || isPipeline(getState()) ? [add, copy] : [open, add, copy] };
}

const exampleItems = EXAMPLES.map((example) => ({
  ...example,
  actions: [{ label: 'Open', hint: 'Open a copy of the project', run: () => openExample(example) }],
}));

async function showGallery(title: string, items: GalleryItem[]): Promise<void> {
  const action = await showDialog<Action>(title, (close) => <Gallery items={items} onAction={close} />);
  await action?.run();
}

const entryItems = async (adding: boolean) => (await bridge.library()).map((entry) => entryItem(entry, adding));

const commands = [
  ...inMenu('File', 1, {
    'library.open': {
      label: 'Library…',
      icon: LibraryBig,
      keys: 'Mod+L',
      run: async () => showGallery('Library', [...exampleItems, ...(await entryItems(false))]),
    },
  }),
  ...inMenu('Passes', 1, {
    'library.add': {
      label: 'Add Pass from the Library…',
      icon: LibraryBig,
      run: async () => showGallery('Add a pass from the library', await entryItems(true)),
    },
  }),
  ...inMenu('Help', 1, {
    'library.examples': { label: 'Example Projects…', run: () => showGallery('Example projects', exampleItems) },
  }),
];

declareFeature({ commands });
