// Random work in the window's model, beside a plain list of what each tab should hold.
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { MainProcess, PICTURE, pixelsOf } from './main-process.js';

beforeAll(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterAll(() => void vi.useRealTimers());

const wait = (ms = 0) => vi.advanceTimersByTimeAsync(ms);
/** A tab is known by its text, whatever its name and id become. */
const numberOf = ({ text }) => Number(/^tab (\d+)/.exec(text)?.[1]);

class User {
  main = new MainProcess();
  /** By number, `{ source, bindings, defines }`. */
  tabs = new Map();
  counter = 0;
  removals = 0;
  /** A value in the argument table that is not entered yet. */
  typed;
  exports = [];

  constructor(seen) {
    this.seen = seen;
  }

  get state() {
    return this.page.getState();
  }

  /** Those that have a tab or a pass. Others only wait for an undo. */
  get documents() {
    return this.state.documents.filter(({ id, open }) => open || this.page.isInPipeline(this.state, id));
  }

  tabOf(id) {
    return this.tabs.get(numberOf(this.page.documentWithId(this.state, id)));
  }

  /** What the passes in the list should give now. */
  rightPixels() {
    const passes = this.state.steps.map(({ document }) => this.tabOf(document));
    return pixelsOf(passes, this.main.disk.get(PICTURE));
  }

  async start() {
    const page = (this.page = await this.main.startPage());
    this.typed = this.checked = undefined;
    page.newKernel('', 'example.cl');
    page.setState({ device: 0 });
    page.follow(
      ({ question }) => [question],
      ({ question }) => question?.answer('save'),
    );
    await page.session.resume([], async (paths) => {
      for (const path of paths.filter((each) => each !== PICTURE)) {
        await (path.endsWith('.json') ? page.openProject(path) : page.openKernel(path));
      }
    });
    if (!this.state.input) await page.openInput({ kind: 'file', path: PICTURE }, 'picture.npy');
    page.followDisk();
    page.runs.followChanges();
  }

  stateSetting(group, name, value) {
    const { id } = this.page.selectedStep(this.state);
    this.page.changeStep(id, (step) => ({ ...step, [group]: { [name]: value } }));
  }

  /** For the actions that must take the field that is being typed in with them. */
  expectEntered() {
    if (this.typed) this.typed.tab.bindings = { gain: this.typed.value };
    this.typed = undefined;
  }

  actions = {
    newTab: () => {
      this.expectEntered();
      this.page.newKernel('', 'untitled.cl');
      const source = `tab ${++this.counter}`;
      this.tabs.set(this.counter, { source });
      this.page.changeDocument(this.state.document, { text: source });
    },
    edit: () => {
      const tab = this.tabOf(this.state.document);
      this.page.changeDocument(this.state.document, { text: (tab.source += ` ${++this.counter}`) });
    },
    // As a field does, it enters its text into whichever step is selected by then.
    type: () => {
      this.actions.enter();
      const value = String(++this.counter);
      this.typed = { tab: this.tabOf(this.page.selectedStep(this.state).document), value };
      this.page.holdDraft(() => this.stateSetting('bindings', 'gain', value));
    },
    enter: () => {
      this.expectEntered();
      this.page.commitDraft();
    },
    define: () => {
      const value = String(++this.counter);
      this.tabOf(this.page.selectedStep(this.state).document).defines = { MODE: value };
      this.stateSetting('defines', 'MODE', value);
    },
    switchTab: (pick) => {
      this.expectEntered();
      this.page.selectDocument(pick(this.documents).id);
    },
    addPass: (pick) => {
      const unused = this.documents.filter(({ id }) => !this.page.isInPipeline(this.state, id));
      if (!unused.length) return;
      this.expectEntered();
      this.page.addStep(pick(unused));
    },
    removePass: (pick) => {
      const { id, document } = pick(this.state.steps);
      if (this.state.steps.length < 2 || !this.page.documentWithId(this.state, document).open) return;
      this.actions.enter();
      this.page.removeStep(id);
      this.removals++;
    },
    closeTab: async (pick) => {
      const open = this.documents.filter((each) => each.open);
      if (open.length < 2) return;
      const closed = pick(open);
      const isPass = this.page.isPipeline(this.state) && this.page.isInPipeline(this.state, closed.id);
      this.actions.enter();
      await this.page.closeTab(closed.id);
      if (!isPass) this.tabs.delete(numberOf(closed));
    },
    switchLive: () => this.page.setState(({ live }) => ({ live: !live })),
    run: () => {
      this.expectEntered();
      void this.page.runs.run();
    },
    check: () => {
      if (this.state.checking) return;
      this.expectEntered();
      const pixels = this.rightPixels();
      void this.page.runs.check().then(() => {
        const { report, lateVerdict } = this.state;
        const verdict = lateVerdict ?? report;
        const isRight = pixels === this.rightPixels();
        this.checked = { verdict: [verdict?.job, verdict?.outputs[0].ref.path], pixels, lateVerdict, isRight };
      });
    },
    endJob: (pick) => this.main.jobs.splice(pick([...this.main.jobs.keys()]), 1)[0]?.(),
    pause: () => wait(400),
    export: () => {
      this.expectEntered();
      const [front, { removals }] = [this.tabOf(this.state.steps[0].document), this];
      this.main.onExport = (pixels) => {
        const isFront = removals !== this.removals || front === this.tabOf(this.state.steps[0].document);
        this.exports.push({ pixels, right: isFront && this.rightPixels() });
      };
      void this.page.exportOutput();
    },
    changePicture: async () => {
      this.main.write(PICTURE, `picture ${++this.counter}`);
      await wait(300);
      expect(this.state.input.info.stamp).toBe(this.main.disk.get(PICTURE));
    },
    save: () => {
      this.expectEntered();
      return this.page.save();
    },
    saveOverAnother: async (pick) => {
      const [{ documents }, { document }] = [this, this.state];
      const { isUnsaved, isPipeline, saveKernelAs } = this.page;
      const other = pick(documents.filter((each) => each.path && each.id !== document));
      if (!other || isPipeline(this.state)) return;
      this.actions.enter();
      this.main.chosen = other.path;
      expect(await saveKernelAs(document)).toBe(!isUnsaved(other));
      this.main.chosen = undefined;
      if (!isUnsaved(other)) this.tabs.delete(numberOf(other));
      this.seen.add('saved over another');
    },
    kill: async () => {
      await wait(500);
      await this.start();
    },
    quit: async () => {
      this.expectEntered();
      await this.page.session.close();
      await this.start();
    },
    // On another machine, which has the files and no session.
    reopenProject: async () => {
      this.expectEntered();
      await this.page.saveProject();
      const [{ documents }, { project }] = [this, this.state];
      for (const each of documents.filter(({ id }) => !this.page.isInPipeline(this.state, id))) {
        const { bindings, defines } = this.tabOf(each.id);
        if (bindings ?? defines) this.seen.add('other tab in a project');
        else this.tabs.delete(numberOf(each));
      }
      this.main.session = { recent: [], reopen: [project.path] };
      await this.start();
    },
  };

  verify() {
    const [{ documents }, { steps, parked, result }] = [this, this.state];
    const held = documents.map((document) => {
      const own = [...steps, ...(parked?.steps ?? [])].find((step) => step.document === document.id);
      const { bindings, defines } = own ?? document.parked?.steps[0] ?? {};
      return { source: document.text, bindings, defines };
    });
    const sorted = (tabs) => tabs.toSorted((a, b) => a.source.localeCompare(b.source));
    expect(sorted(held)).toEqual(sorted([...this.tabs.values()]));
    const paths = documents.flatMap(({ path }) => path ?? []);
    expect(paths).toEqual([...new Set(paths)]);

    if (result) {
      const isStale = this.page.isStale(this.state);
      if (!isStale) expect(result.outputs[0].ref.path).toBe(this.rightPixels());
      this.seen.add(isStale ? 'stale' : 'current');
    }
    for (const { pixels, right } of this.exports.splice(0)) {
      expect(pixels).toBe(right);
      this.seen.add('exported');
    }
    if (this.checked) {
      const { verdict, pixels, lateVerdict, isRight } = this.checked;
      expect(verdict).toEqual(['check', pixels]);
      if (!isRight) expect(lateVerdict).toBeDefined();
      this.seen.add(lateVerdict ? 'late verdict' : 'verdict');
      this.checked = undefined;
    }
  }
}

const WEIGHTS = { endJob: 8, type: 4, switchTab: 4, export: 3, edit: 3, run: 2, newTab: 2, save: 2, check: 2 };
const names = Object.keys(new User().actions).flatMap((name) => Array(WEIGHTS[name] ?? 1).fill(name));
const actions = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(5)), { maxLength: 50, size: 'max' });

test('no tab loses its text or settings, and what is shown, exported or judged is the work as it stands', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(actions, async (list) => {
    const user = new User(seen);
    await user.start();
    user.tabs.set(0, { source: 'tab 0' });
    user.page.changeDocument(user.state.document, { text: 'tab 0' });
    for (const [name, number] of list) {
      await user.actions[name]((choices) => choices[number % choices.length]);
      await wait();
      user.verify();
    }
    // Whatever has happened, the work comes to a result.
    user.actions.run();
    do await wait(400);
    while (user.main.jobs.splice(0).map((end) => end()).length);
    expect(user.state).toMatchObject({ running: false, checking: false });
    expect(user.state.result.outputs[0].ref.path).toBe(user.rightPixels());
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.RUNS ?? 100) });
  const cases = [
    'current',
    'exported',
    'late verdict',
    'other tab in a project',
    'saved over another',
    'stale',
    'verdict',
  ];
  expect([...seen].sort()).toEqual(cases);
});
