/** What the user should know about the document in front. */
import { keepOwnText, reloadDocument } from '../model/disk.js';
import { chooseKernel, fileDocument } from '../model/kernels.js';
import { activeDocument, isHeader, isInPipeline } from '../model/selectors.js';
import { addStep, replaceSource } from '../model/steps.js';
import type { KernelDocument } from '../model/store.js';
import { Banner } from '../ui/Banner.js';
import { CommandButton } from '../ui/CommandButton.js';
import { useWorkbench } from '../ui/use-workbench.js';

async function locate({ id }: KernelDocument): Promise<void> {
  const path = await chooseKernel();
  const found = path && (await fileDocument(path));
  if (found) replaceSource(id, found);
}

function DiskBanner({ document }: { document: KernelDocument }) {
  const { id, name, path, library, disk } = document;
  if (disk === 'changed') {
    return (
      <Banner alert text={`${name} has changed on disk, and has unsaved edits here.`}>
        <button onClick={() => void reloadDocument(id, { force: true })}>Reload</button>
        <button onClick={() => void keepOwnText(id)}>Keep Mine</button>
      </Banner>
    );
  }
  return (
    <Banner alert text={library ? `The library has no entry ${library.name}.` : `${path} cannot be read.`}>
      <button onClick={() => void locate(document)}>Choose Another…</button>
    </Banner>
  );
}

export function EditorBanners() {
  const document = useWorkbench(activeDocument);
  const isUsed = useWorkbench((state) => isInPipeline(state, state.document));
  const isAlone = useWorkbench((state) => state.parked !== undefined);
  const trusted = useWorkbench((state) => state.trusted);
  const noun = useWorkbench(({ project, parked, steps }) =>
    project && !parked ? 'project' : steps.length > 1 ? 'pipeline' : 'file',
  );
  return (
    <>
      {document.disk && <DiskBanner document={document} />}
      {!isUsed && !isHeader(document.name) && (
        <Banner text={isAlone ? 'This file runs alone, outside the pipeline.' : 'No pass runs this file.'}>
          <button onClick={() => addStep(document)}>Add as a Pass</button>
        </Banner>
      )}
      {!trusted && (
        <Banner text={`This ${noun} has not run yet. A kernel is a program: read it first if it is not yours.`}>
          <CommandButton command="run.run" text="Run it" className="" />
        </Banner>
      )}
    </>
  );
}
