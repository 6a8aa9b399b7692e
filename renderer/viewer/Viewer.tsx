import { ImagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useArrangement, useTiles } from '../ui/use-view.js';
import { AxesBar } from './AxesBar.js';
import { Captions } from './Captions.js';
import { CursorBoxes } from './Cursor.js';
import { attachStage } from './stage.js';
import { TableView } from './TableView.js';
import { ViewerBar } from './ViewerBar.js';
import './viewer.css';

function Canvas() {
  const settled = useTiles((tiles) => tiles.settled);
  return <canvas ref={attachStage} tabIndex={0} role="img" aria-label="Before and after" aria-busy={!settled} />;
}

function Table() {
  const table = useArrangement((arrangement) => arrangement.table);
  return table?.info.kind === 'table' && <TableView output={table.ref} info={table.info} />;
}

/** `children` go under the pictures. */
export function Viewer({ children }: { children: ReactNode }) {
  const hasPicture = useArrangement(({ world }) => world !== undefined);
  const hasTable = useArrangement(({ table }) => table !== undefined);
  const mode = useArrangement((arrangement) => arrangement.mode);
  return (
    <section className="pane" aria-label="Viewer">
      <ViewerBar />
      <div className="pane-row viewer-body">
        <div className="stage" data-mode={mode} hidden={hasTable && !hasPicture}>
          <Canvas />
          <Captions />
          <CursorBoxes />
          {!hasPicture && (
            <div className="empty">
              <ImagePlus />
              Drop or paste a picture, open a video, or choose a camera.
            </div>
          )}
        </div>
        <Table />
      </div>
      <AxesBar />
      {children}
    </section>
  );
}
