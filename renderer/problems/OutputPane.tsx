import { CommandButton } from '../ui/CommandButton.js';
import { useWorkbench } from '../ui/use-workbench.js';

export function PrintLimit() {
  const limited = useWorkbench((state) => state.printAtPixel);
  const pixel = useWorkbench((state) => state.pickedPixel);
  const where = pixel ? `printf at ${pixel.x}, ${pixel.y}` : 'Click a pixel in the picture';
  return <CommandButton command="run.print-at-pixel" text={limited ? where : 'printf at one pixel'} />;
}

export function OutputMark() {
  const printed = useWorkbench(({ report }) => Boolean(report?.printed));
  return printed && <span className="dot note" role="img" aria-label="The kernel printed" />;
}

export function OutputPane() {
  const printed = useWorkbench(({ report }) => report?.printed);
  const buildLog = useWorkbench(({ report }) =>
    report?.passes
      .map((pass) => pass.buildLog.trim())
      .join('\n')
      .trim(),
  );
  if (!printed && !buildLog) {
    return <p className="empty">What the kernel prints with printf appears here, and so does the compiler’s log.</p>;
  }
  return Object.entries({ printf: printed, 'Build log': buildLog }).map(
    ([title, text]) =>
      text && (
        <section key={title} className="output" aria-label={title}>
          <h3>{title}</h3>
          <pre>{text}</pre>
        </section>
      ),
  );
}
