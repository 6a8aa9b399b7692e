// A scan's result must lie over the scan in any viewer.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';
import { scratchFolder } from '../engine/engine.js';

const { folder } = scratchFolder();
const engine = new Engine();
afterAll(() => engine.dispose());

const nibabel = (code) =>
  execFileSync(process.env.PYTHON ?? '/usr/bin/python3', ['-c', `import nibabel, numpy as np\n${code}`], {
    cwd: folder,
  });

const TWICE =
  'kernel void twice(global const float *src, global float *dst) { dst[get_global_id(0)] = 2 * src[get_global_id(0)]; }';

test('NIfTI keeps its orientation through whole files and parts, and loses it with its grid', async () => {
  nibabel(`
image = nibabel.Nifti1Image(np.random.default_rng(1).random((12, 10, 4, 2), "f4"), None)
turned = nibabel.eulerangles.euler2mat(0.3, -0.5, 0.2) @ np.diag([-0.5, 0.7, 2])
image.set_qform(nibabel.affines.from_matvec(turned, [10, -20, 30]), 1)
image.header.set_xyzt_units("mm")
image.to_filename("scan.nii")`);
  const region = { x: 3, y: 2, width: 5, height: 6 };
  const runs = {
    whole: [TWICE, {}],
    volume: [TWICE, { time: 1 }],
    part: [TWICE, { region, time: 1 }],
    parts: [TWICE, { region, slice: 2 }],
    resized: ['resize', { args: { scale: 0.5 }, time: 0 }],
  };
  for (const [name, [target, options]] of Object.entries(runs))
    await (
      await engine.run(target, join(folder, 'scan.nii'), { ...options, device: 'pocl' })
    ).save(join(folder, `${name}.nii`));
  const wrong = nibabel(`
scan = nibabel.load("scan.nii")
for name, want in ("whole", scan), ("volume", scan), ("part", scan.slicer[3:8, 2:8]), ("parts", scan.slicer[3:8, 2:8, 2:3]):
    if not np.allclose(nibabel.load(name + ".nii").affine, want.affine, atol=1e-4): print(name)
if nibabel.load("resized.nii").header["sform_code"]: print("resized")`);
  expect(String(wrong)).toBe('');
});
