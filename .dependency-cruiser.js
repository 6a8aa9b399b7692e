// `npm run lint:imports` checks these rules. docs/architecture.md gives their reasons.
const SOURCE = '^(common|main|renderer)/';
const NODE = { dependencyTypes: ['core'] };
const packages = (...names) => `(^|node_modules/)(@types/)?(${names.join('|')})(/|$)`;

/** What each part of `main` may import besides itself, `common`, Node's modules and packages. */
const ARROWS = {
  app: ['engine', 'export'],
  cli: ['engine', 'export', 'files'],
  engine: ['export', 'images', 'files', 'sharing'],
  export: ['images'],
  files: [],
  host: ['opencl', 'images', 'files', 'sharing'],
  images: ['files'],
  opencl: ['files'],
  sharing: [],
  'index.ts': ['engine', 'images', 'opencl'],
};
const inMain = (...parts) => `^main/(${parts.join('|')})(/|$)`;

const forbid = (name, from, to, more) => ({ name, severity: 'error', from, to, ...more });

export default {
  forbidden: [
    forbid('no-file-cycle', {}, { circular: true }),
    forbid('no-folder-cycle', {}, { circular: true }, { scope: 'folder' }),
    forbid('no-unresolved', {}, { couldNotResolve: true }),
    forbid('source-imports-no-tooling', { path: SOURCE }, { path: '^(test|bench|scripts|dist)/' }),

    forbid('common-stands-alone', { path: '^common/' }, { path: '^(main|renderer)/' }),
    forbid('no-node-outside-main', { path: '^(common|renderer)/' }, NODE),
    forbid('electron-only-in-app', { pathNot: inMain('app') }, { path: packages('electron') }),
    forbid('addon-only-in-opencl', { pathNot: inMain('opencl', 'sharing') }, { path: '^#addon$|\\.node$' }),

    ...Object.entries(ARROWS).map(([part, allowed]) =>
      forbid(
        `arrows-of-${part}`,
        { path: inMain(part) },
        { path: '^(main|renderer)/', pathNot: inMain(part, ...allowed) },
      ),
    ),
    forbid('part-has-no-arrows', { path: '^main/', pathNot: inMain(...Object.keys(ARROWS)) }, {}),
    forbid('executor-knows-no-job', { path: '^main/host/(prepare|execute)/' }, { path: '^main/host/jobs/' }),
    forbid(
      'job-knows-no-job',
      { path: '^main/host/jobs/([^/]+)/' },
      { path: '^main/host/jobs/[^/]+/', pathNot: '^main/host/jobs/$1/' },
    ),

    forbid('renderer-imports-no-main', { path: '^renderer/' }, { path: '^main/' }),
    forbid('model-stands-alone', { path: '^renderer/model/' }, { path: '^renderer/(?!model/)' }),
    forbid(
      'model-has-no-toolkit',
      { path: '^(common|renderer/model)/' },
      {
        // zustand's main entry imports React.
        path: packages('[^/]*react[^/]*', '@tanstack/react[^/]*', 'radix-ui', 'monaco-editor', 'zustand'),
        pathNot: 'zustand/(esm/)?(vanilla|middleware)',
      },
    ),
    forbid('ui-knows-no-feature', { path: '^renderer/ui/' }, { path: '^renderer/(?!model/|ui/)' }),
    forbid(
      'feature-knows-no-feature',
      { path: '^renderer/(?!model/|ui/|shell/)([^/]+)/' },
      { path: '^renderer/', pathNot: '^renderer/(model|ui|$1)/' },
    ),
    forbid(
      'only-shell-knows-features',
      { path: '^renderer/[^/]+$' },
      { path: '^renderer/(?!model/|ui/|shell/)[^/]+/' },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    skipAnalysisNotInRules: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default', 'types'] },
  },
};
