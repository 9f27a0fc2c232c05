import { typeOfPath } from '../host/files/user-files';
import { GitError } from '../host/git/commands';
import { VERSION } from '../host/program/version';
import { closest } from '../util/similar';
import { messageOf } from '../text/wording';
import { buildCommand } from './commands/build';
import { certsCommand } from './commands/certs';
import { checkCommand } from './commands/check';
import { parseArguments, usageOf, UsageError, type Command } from './command';
import { diffCommand } from './commands/diff';
import { downloadCommand } from './commands/download';
import { lspCommand } from './commands/lsp';
import { print, printNote } from './output/print';
import { explainCommand, rulesCommand } from './commands/rules';
import { schemasCommand } from './commands/schemas';
import { treeCommand } from './commands/tree';
import { upgradeCommand } from './commands/upgrade';
import { varsCommand } from './commands/vars';

const COMMANDS: readonly Command[] = [
  checkCommand,
  diffCommand,
  downloadCommand,
  treeCommand,
  buildCommand,
  varsCommand,
  certsCommand,
  upgradeCommand,
  rulesCommand,
  explainCommand,
  schemasCommand,
  lspCommand,
];

const OVERVIEW = `Kubeproof says what Kubernetes, Go's TLS stack and Ansible would say about your files.

Usage: kubeproof COMMAND [OPTIONS]

${COMMANDS.map(({ name, summary }) => `  ${name.padEnd(10)}${summary}`).join('\n')}

"kubeproof COMMAND --help" lists a command's options; "kubeproof --version" shows the version.
Exit status: 0 no error, 1 errors found, 2 could not run or had nothing to check.`;

async function main([name, ...args]: string[]): Promise<number | undefined> {
  if (name === undefined) throw new UsageError('no command given; see "kubeproof --help"');
  if (['--version', '-V', 'version'].includes(name)) return printLine(VERSION);
  if (['--help', '-h', 'help'].includes(name))
    return printLine(args[0] === undefined ? OVERVIEW : usageOf(commandNamed(args[0])));
  const command = commandNamed(name);
  if (args.includes('--help') || args.includes('-h')) return printLine(usageOf(command));
  return command.run(parseArguments(command, args));
}

function commandNamed(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  const names = COMMANDS.map((candidate) => candidate.name);
  const meant = closest(name, names) ?? (typeOfPath(name) ? `check ${name}` : undefined);
  throw new UsageError(
    `unknown command "${name}"; ${meant ? `did you mean "kubeproof ${meant}"?` : 'see "kubeproof --help"'}`,
  );
}

async function printLine(text: string): Promise<0> {
  await print(`${text}\n`);
  return 0;
}

main(process.argv.slice(2)).then(
  (status) => {
    // Leaving once the output is out spares the wait for V8 to finish compiling and to free the heap.
    if (status !== undefined) process.stderr.write('', () => process.exit(status));
  },
  (error: unknown) => {
    const isExpected = error instanceof UsageError || error instanceof GitError;
    printNote(`${isExpected ? '' : 'could not run: '}${messageOf(error)}`);
    process.exitCode = 2;
  },
);
