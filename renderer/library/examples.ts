import type { Example } from '../../common/examples.js';
import { bridge } from '../model/bridge.js';
import { createDocument } from '../model/documents.js';
import { feed } from '../model/feed/feed.js';
import { libraryDocument } from '../model/kernels.js';
import { valueOrShow } from '../model/notices.js';
import { replaceProject } from '../model/open-project.js';
import { mayDiscardAll } from '../model/saving.js';

/** Its kernels are new documents, so that saving them leaves the example as it is. */
export async function openExample({ name, camera }: Example): Promise<void> {
  const [copy, entries] = [valueOrShow(await bridge.example(name)), await bridge.library()];
  if (!copy || !(await mayDiscardAll())) return;
  const { project } = copy;
  const sources = project.steps.map(({ file, library }, index) =>
    file
      ? createDocument(copy.sources[index]!, { name: file, trusted: true })
      : libraryDocument(entries.find((entry) => entry.name === library)!),
  );
  await replaceProject({ contents: project, sources, project: { saved: project } });
  if (camera) await feed.openCamera();
}
