/** What a project names and this machine lacks, each with a way to choose another. */
import { CommandButton } from '../commands/CommandButton.js';
import { DeviceMenu } from '../devices/DeviceMenu.js';
import { useWorkbench } from '../store.js';
import { Banner } from '../ui/Banner.js';
import { fileCommands } from './commands.js';
import { reloadProject } from '../model/outside-changes.js';

const { setState } = useWorkbench;

export function ProjectBanners() {
  const missingInput = useWorkbench((state) => state.missingInput);
  const wanted = useWorkbench((state) => state.wantedDevice);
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
          <CommandButton command={fileCommands.openPicture} text="Choose Another…" className="" />
        </Banner>
      )}
      {wanted?.missing && (
        <Banner alert text={`This machine has no device “${wanted.name}”. In its place:`}>
          <DeviceMenu label="Another device" />
          <button onClick={() => setState({ wantedDevice: { name: wanted.name } })}>Dismiss</button>
        </Banner>
      )}
    </>
  );
}
