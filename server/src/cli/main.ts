import { VERSION } from '../host/version';
import { messageOf, printable } from '../text/wording';
import { checkCommand } from './check';
import { parseArguments, usageOf, UsageError, type Command } from './command';
import { lspCommand } from './lsp';
import { explainCommand, rulesCommand } from './rules';
import { schemasCommand } from './schemas';

const COMMANDS: readonly Command[] = [
  checkCommand,
  rulesCommand,
  explainCommand,
  schemasCommand,
  lspCommand,
];

const OVERVIEW = `Kubeproof says what Kubernetes, Go's TLS stack and Ansible would say about your files.

Usage: kubeproof COMMAND [OPTIONS]

${COMMANDS.map(({ name, summary }) => `  ${name.padEnd(10)}${summary}`).join('\n')}

"kubeproof COMMAND --help" lists a command's options; "kubeproof --version" shows the version.
Exit status: 0 no error, 1 errors found, 2 could not run.`;

async function main([name, ...args]: string[]): Promise<number | undefined> {
  if (name === '--version' || name === '-V') return print(VERSION);
  if (name === '--help' || name === '-h' || name === 'help') return print(OVERVIEW);
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (!command) throw new UsageError(`${name === undefined ? 'no command given' : `unknown command "${name}"`}; see "kubeproof --help"`);
  if (args.includes('--help') || args.includes('-h')) return print(usageOf(command));
  return command.run(parseArguments(command, args));
}

function print(text: string): 0 {
  process.stdout.write(`${text}\n`);
  return 0;
}

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit(process.exitCode));

main(process.argv.slice(2)).then(
  (status) => {
    process.exitCode = status;
    // Leaving once the output is out spares the wait for V8 to finish compiling and to free the heap.
    if (status !== undefined) process.stdout.write('', () => process.stderr.write('', () => process.exit()));
  },
  (error: unknown) => {
    const isExpected = error instanceof UsageError;
    process.stderr.write(`kubeproof: ${isExpected ? '' : 'could not run: '}${printable(messageOf(error))}\n`);
    process.exitCode = 2;
  },
);
