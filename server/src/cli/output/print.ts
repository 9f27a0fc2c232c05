import { writeOutput } from '../../host/files/user-files';
import { messageOf, printable } from '../../text/wording';
import { UsageError } from '../command';

/** A report that did not arrive must not end as a success. */
export async function print(text: string): Promise<void> {
  await writeOutput(text).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (error.code !== 'EPIPE') throw new UsageError(`the report was not written: ${messageOf(error)}`);
  });
}

export const printJson = (value: object): Promise<void> => print(`${JSON.stringify(value)}\n`);

/** They may hold the user's text. */
export const printLines = (lines: readonly string[]): Promise<void> => print(`${lines.map(printable).join('\n')}\n`);

/** To standard error, where it stays out of the report. */
export function printNote(text: string): void {
  process.stderr.write(`kubeproof: ${printable(text)}\n`);
}

/** GitHub's runner obeys `##[command]` anywhere in a line of the log. */
export const withoutRunnerCommands = (text: string): string => text.replaceAll('##[', '# #[');
