import { writeOutput } from '../../host/files/user-files';
import { messageOf } from '../../text/wording';
import { UsageError } from '../command';

/** A report that did not arrive must not end as a success. */
export async function print(text: string): Promise<void> {
  await writeOutput(text).catch((error: NodeJS.ErrnoException) => {
    // A reader such as `head` may close the pipe early.
    if (error.code !== 'EPIPE') throw new UsageError(`the report was not written: ${messageOf(error)}`);
  });
}
