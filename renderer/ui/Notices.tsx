import { X } from 'lucide-react';
import { useStore } from 'zustand';
import { dismissNotice, noticeBoard } from '../model/notices.js';
import { IconButton } from './IconButton.js';
import { MessageAndFix } from './Prose.js';
import { SeverityIcon } from './SeverityIcon.js';

export function Notices() {
  const { notices } = useStore(noticeBoard);
  return (
    <div className="notices">
      {notices.map(({ id, severity, message, fix }) => (
        <div key={id} className="notice" role={severity === 'note' ? 'status' : 'alert'}>
          <SeverityIcon severity={severity} />
          <div>
            <MessageAndFix message={message} fix={fix} />
          </div>
          <IconButton icon={X} label="Dismiss" onClick={() => dismissNotice(id)} />
        </div>
      ))}
    </div>
  );
}
