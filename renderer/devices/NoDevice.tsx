import { Cpu } from 'lucide-react';
import type { Finding } from '../../common/findings/finding.js';
import { Prose } from '../ui/FindingText.js';

export function NoDevice({ findings }: { findings: Finding[] }) {
  return (
    <div className="empty no-device" role="alert">
      <Cpu />
      <h1>Kernelscope needs an OpenCL driver</h1>
      {findings.map(({ message, fix }) => (
        <div key={message}>
          <p>
            <Prose text={message} />
          </p>
          <p className="remedy">
            <Prose text={fix} />
          </p>
        </div>
      ))}
      <p>Then start Kernelscope again. Until then you can edit and save kernels.</p>
    </div>
  );
}
