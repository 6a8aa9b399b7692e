import { expect, test } from 'vitest';
import { answerOf } from '../cli/command.js';
import { folderMaker } from './folders.js';

const makeFolder = folderMaker();
const TABLES = {
  '1.csv': 'file,area,area_um2\nin/1.png,4,1\nin/1.png,8,2\n"in/10,b.png",12,3\n',
  '2.csv': '\ufefffile, area_mm2, area,\r\nin/2.png, -5, 20,\r\n,,,\r\n \r\n\r\n',
};
const join = ({ folder }, line) => answerOf(['join', ...line.split(' ')], { cwd: folder });

test('shards are joined by column name, in the order of their folder or of the inputs', async () => {
  const files = await makeFolder(TABLES);
  expect(await join(files, '2.csv 1.csv -o all.csv')).toMatchObject({ status: 0, joined: { rows: 4, files: 3 } });
  expect(files.text('all.csv')).toBe(
    'file,area,area_um2,area_mm2\nin/1.png,4,1,\nin/1.png,8,2,\nin/2.png,20,,-5\n"in/10,b.png",12,3,\n',
  );
  const { findings } = await join(files, '1.csv 2.csv -o all.csv -i in/10,b.png -i in/2.png -i in/1.png -i in/3.png');
  expect(files.text('all.csv').match(/\/\d+/g)).toEqual(['/10', '/2', '/1', '/1']);
  expect(findings).toMatchObject([{ code: 'rows-lacking', message: expect.stringContaining('in/3.png') }]);
});

test.each([
  ['1.csv 1.csv -o all.csv', 'count twice'],
  ['1.csv 2.csv -o 2.csv', 'would overwrite the table'],
  ['1.csv other.csv -o all.csv', 'no column named file'],
  ['1.csv cut.csv -o all.csv', 'in/4.png ends after column 1 of 2'],
  ['1.csv semicolons.csv -o all.csv', 'semicolons'],
  ['1.csv formatted.csv -o all.csv', 'in row 3, area is "1,200"'],
])('join %s is refused', async (line, cause) => {
  const files = await makeFolder({
    ...TABLES,
    'other.csv': 'a,b\n1,2\n',
    'cut.csv': 'file,area\nin/4.png',
    'semicolons.csv': '\ufefffile;area\nin/4.png;1.200',
    'formatted.csv': 'file,area\nin/4.png,7\nin/4.png,"1,200"',
  });
  const { status, findings } = await join(files, line);
  expect([status, findings[0].message]).toEqual([2, expect.stringContaining(cause)]);
  expect([files.list().includes('all.csv'), files.text('2.csv')]).toEqual([false, TABLES['2.csv']]);
});
