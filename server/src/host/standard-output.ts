import { fstatSync, writeFileSync } from 'node:fs';

export async function writeOutput(text: string): Promise<void> {
  // To a file, Node's stream takes a short write for a whole one, as when the disk fills up.
  if (fstatSync(1).isFile()) return writeFileSync(1, text);
  await new Promise<void>((resolve, reject) =>
    process.stdout.once('error', reject).write(text, (error) => (error ? reject(error) : resolve())),
  );
}
