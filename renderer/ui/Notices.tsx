import { X } from 'lucide-react';
import { useStore } from 'zustand';
import { dismissNotice, noticeBoard } from '../model/notices.js';
import { IconButton } from './IconButton.js';
import { FindingText } from './FindingText.js';

export function Notices() {
  const { notices } = useStore(noticeBoard);
  return (
    <div className="notices">
      {notices.map(({ id, ...finding }) => (
        <div key={id} className="problem notice" role={finding.severity === 'note' ? 'status' : 'alert'}>
          <FindingText finding={finding} />
          <IconButton icon={X} label="Dismiss" onClick={() => dismissNotice(id)} />
        </div>
      ))}
    </div>
  );
}
