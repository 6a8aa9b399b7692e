import { reloadProject } from '../model/outside-changes.js';
import { setState } from '../model/store.js';
import { Banner } from '../ui/Banner.js';
import { CommandButton } from '../ui/CommandButton.js';
import { useWorkbench } from '../ui/use-workbench.js';

export function ProjectBanners() {
  const missingInput = useWorkbench((state) => state.missingInput);
  const project = useWorkbench((state) => state.project);
  return (
    <>
      {project?.changedOnDisk && (
        <Banner alert text="The project has changed on disk, and has unsaved changes here.">
          <button onClick={() => void reloadProject({ force: true })}>Reload</button>
          <button onClick={() => setState({ project: { ...project, changedOnDisk: false } })}>Keep Mine</button>
        </Banner>
      )}
      {missingInput && (
        <Banner alert text={missingInput}>
          <CommandButton command="file.open-picture" text="Choose Another…" className="" />
        </Banner>
      )}
    </>
  );
}
