/** Opens what was open the last time, and keeps a copy of whatever no file holds, for after a kill or a power cut. */
import pLimit from 'p-limit';
import type { LibraryEntry } from '../../common/library.js';
import { hasPicks } from '../../common/picks.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../common/run/request.js';
import type { Recovery, Session } from '../../common/session.js';
import { bridge } from './bridge.js';
import { removeTab } from './closing.js';
import { reloadDocument } from './disk.js';
import { changeDocument, createDocument, dropDocuments } from './documents.js';
import { openPasted, PASTED_NAME } from './input.js';
import { showFindings, showNotice } from './notices.js';
import { isAnyUnsaved, isProjectUnsaved, onProjectChanged, projectOf, replaceProject } from './open-project.js';
import { reloadProject } from './outside-changes.js';
import { hasAxes, moveTo } from './position.js';
import { mayDiscardAll } from './saving.js';
import { newStep, selectDocument } from './selection.js';
import {
  activeDocument,
  isInPipeline,
  isPipeline,
  isStated,
  isUnsaved,
  otherTabSteps,
  pipelineOf,
  settingsOf,
} from './selectors.js';
import { getState, setState, type Workbench } from './store.js';

/** The most typing that a kill can cost. */
const KEEP_AFTER_MS = 500;

const isPasted = ({ input }: Workbench) => input?.ref.kind === 'held' && input.name === PASTED_NAME;

/** Whether opening the same files again would give something else. */
function holdsMoreThanFiles(state: Workbench): boolean {
  const { project, input, steps, wantedDevice, timeoutSeconds } = state;
  if (isAnyUnsaved(state) || isPasted(state) || state.region) return true;
  const reading =
    input?.ref.kind === 'file' &&
    (input.ref.raw ?? (input.ref.page !== undefined || hasPicks({ ...input.ref, ...input.picks })));
  const stated = [...steps, ...otherTabSteps(state)].some(isStated) || timeoutSeconds !== DEFAULT_TIMEOUT_SECONDS;
  return !project?.path && Boolean(stated || reading || wantedDevice || state.planes);
}

/** After a kill nothing is trusted: it may be this very text, or this binding, that took the machine down. */
function recoveryOf(state: Workbench, isClosing: boolean): Recovery {
  const { documents, project, region } = state;
  const placeOf = (id: number) => documents.findIndex((each) => each.id === id);
  const others = otherTabSteps(state);
  return {
    documents: documents.map(({ id, name, path, library, text, savedText, open, trusted }) => {
      const own = others.find(({ document }) => document === id);
      const settings = own && settingsOf(own);
      return { name, path, library, text, savedText, open, settings, trusted: isClosing && trusted && !path };
    }),
    active: placeOf(state.document),
    sources: pipelineOf(state).map(({ document }) => placeOf(document)),
    work: { ...projectOf(state), tabs: undefined },
    project,
    pasted: isPasted(state),
    region,
  };
}

/** The tab in front comes last, so that it is in front again. */
function openPathsOf(state: Workbench): string[] {
  const { project, documents, input } = state;
  const tabs = [...documents.filter(({ open }) => open), activeDocument(state)];
  const picture = !project?.path && input?.ref.kind === 'file' && !input.ref.raw ? input.ref : undefined;
  return [project, ...tabs, picture].flatMap((each) => each?.path ?? []);
}

/** After an upgrade, a pass that is saved by its entry's name must run the entry that the name now stands for. */
function withEntryOfToday(kept: Recovery['documents'][number], entries: LibraryEntry[]): typeof kept {
  const entry = entries.find(({ name }) => name === kept.library?.name);
  if (!entry) return kept;
  const { name, file, source } = entry;
  return {
    ...kept,
    library: { name, file },
    savedText: source,
    text: kept.text === kept.savedText ? source : kept.text,
  };
}

async function recover({ documents: kept, active, sources, work, project, pasted, region }: Recovery): Promise<void> {
  const entries = kept.some(({ library }) => library) ? await bridge.library() : [];
  const documents = kept.map((each) => {
    const { text, settings, trusted = false, ...rest } = withEntryOfToday(each, entries);
    const document = createDocument(text, { ...rest, trusted });
    if (settings) changeDocument(document.id, { parked: { steps: [newStep(document, settings)] } });
    return document;
  });
  const opening = replaceProject({
    contents: work,
    sources: sources.map((place) => documents[place]!),
    others: documents,
    project,
  });
  // Before the picture is there, since the user may turn to another tab meanwhile.
  selectDocument(documents[active]!.id);
  await opening;
  if (pasted) await openPasted(await bridge.holdLastPaste());
  const { width = 0, height = 0 } = getState().input?.info ?? {};
  if (region && region.x + region.width <= width && region.y + region.height <= height) setState({ region });
  await Promise.all([...documents.map(({ id }) => reloadDocument(id)), reloadProject()]);
  if (isAnyUnsaved(getState())) showNotice('Your unsaved work from the last time is back.');
}

class SessionKeeper {
  private readonly writes = pLimit(1);
  private timer?: ReturnType<typeof setTimeout>;
  private lastWritten = '';
  private hasFailed = false;
  private unfollow?: () => void;

  /** Files from the command line take the place of the last session's, unless that holds more than files. */
  async resume(files: string[], open: (paths: string[]) => Promise<void>): Promise<void> {
    const example = getState().document;
    const { recent, reopen, position, recovery } = await bridge.readSession();
    if (recovery) await recover(recovery);
    else if (!files.length) await open(reopen);
    if (position) moveTo(position);
    // Until the last session has been read, nothing may replace it.
    this.unfollow = onProjectChanged(() => (this.timer ??= setTimeout(() => void this.write(), KEEP_AFTER_MS)));
    setState({ recent });
    await open(files);
    if (getState().document !== example && !isInPipeline(getState(), example)) {
      dropDocuments((each) => each.id === example && !isUnsaved(each));
    }
    await bridge.guardClosing();
  }

  async close(endWork?: () => Promise<void>): Promise<void> {
    if (!(await mayDiscardAll())) return;
    await endWork?.();
    this.unfollow?.();
    // What is still unsaved now has been given up. The rest, the tabs' settings above all, is kept.
    setState({ live: false });
    const isGivenUp = isPipeline(getState()) && (isProjectUnsaved(getState()) || !getState().project?.path);
    for (const { id, path, savedText, disk } of getState().documents.filter(isUnsaved)) {
      changeDocument(id, { text: savedText });
      if (!isPipeline(getState()) && (!path || disk === 'missing')) removeTab(id);
    }
    await this.write({ isClosing: true, isGivenUp }).finally(() => bridge.close());
  }

  private write({ isClosing = false, isGivenUp = false } = {}): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    const state = getState();
    const recovery = !isGivenUp && holdsMoreThanFiles(state) ? recoveryOf(state, isClosing) : undefined;
    const position = hasAxes(state) ? state.position : undefined;
    const session: Session = { recent: state.recent, reopen: openPathsOf(state), position, recovery };
    return this.writes(async () => {
      const text = JSON.stringify(session);
      if (text === this.lastWritten) return;
      const written = await bridge.writeSession(session);
      if (written.ok) this.lastWritten = text;
      else if (!this.hasFailed && recovery) {
        const fix = 'Unsaved work will not come back after a crash: save it yourself.';
        showFindings(written.findings.map((finding) => ({ ...finding, severity: 'warning', fix })));
      }
      this.hasFailed = !written.ok && recovery !== undefined;
    });
  }
}

export const session = new SessionKeeper();
