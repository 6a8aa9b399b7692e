/** The strip under the viewer while a camera or video is open. */
import { useState } from 'react';
import { useStore } from 'zustand';
import { feed } from '../model/feed/feed.js';
import { feedStore } from '../model/feed/state.js';
import { CommandButton, useCommand } from '../ui/CommandButton.js';
import './camera.css';

const clock = (seconds: number) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(3).padStart(6, '0')}`;

function Position() {
  const source = useStore(feedStore, (state) => state.source);
  const { enabled } = useCommand('camera.forward');
  const [dragged, setDragged] = useState<number>();
  if (source?.kind !== 'video') {
    return (
      <span className="muted spacer">
        {source && `${source.width}×${source.height} at ${Math.round(source.frameRate)} frames/s`}
      </span>
    );
  }
  function seek(seconds: number): void {
    setDragged(seconds);
    void feed.seek(seconds);
  }
  const letGo = () => setDragged(undefined);
  return (
    <>
      <input
        type="range"
        className="spacer"
        aria-label="Position"
        max={source.duration}
        step="any"
        value={dragged ?? source.time}
        disabled={!enabled}
        onChange={({ target }) => seek(target.valueAsNumber)}
        onPointerUp={({ currentTarget }) => currentTarget.blur()}
        onKeyUp={letGo}
        onBlur={letGo}
      />
      <span className="clock">
        {clock(source.time)} <span className="muted">/ {clock(source.duration)}</span>
      </span>
    </>
  );
}

export function Transport() {
  const kind = useStore(feedStore, ({ source }) => source?.kind);
  const playing = useStore(feedStore, (state) => state.playing);
  const saved = useStore(feedStore, ({ sequence, saved }) => sequence && saved);
  if (!kind) return null;
  return (
    <div className="bar below transport" role="toolbar" aria-label="Playback">
      <CommandButton command={playing ? 'camera.pause' : 'camera.play'} />
      {kind === 'video' &&
        ['camera.back', 'camera.forward'].map((command) => <CommandButton key={command} command={command} />)}
      <Position />
      {saved !== undefined && <span className="chip error">Saving: {saved}</span>}
      {['camera.snapshot', 'camera.sequence', 'camera.close'].map((command) => (
        <CommandButton key={command} command={command} />
      ))}
    </div>
  );
}
