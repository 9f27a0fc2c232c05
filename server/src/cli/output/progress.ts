import { printable } from '../../text/wording';

const QUIET_START_MS = 400;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

/** Shows on a terminal how far a long run has come. */
export function withProgress(total: number, run: (onProgress?: (filesLeft: number) => void) => void): void {
  if (!isWatched()) return run();
  let next = performance.now() + QUIET_START_MS;
  run((filesLeft) => {
    if (performance.now() < next) return;
    next = performance.now() + REDRAW_MS;
    process.stderr.write(`${CLEAR_LINE}Checking ${total - filesLeft} of ${total} files`);
  });
  process.stderr.write(CLEAR_LINE);
}

/** Shows on a terminal what is being waited for, until the next step replaces it. */
export function showStep(step: string): void {
  if (isWatched()) process.stderr.write(CLEAR_LINE + printable(step));
}

function isWatched(): boolean {
  return process.stderr.isTTY && process.env.TERM !== 'dumb';
}
