import { UsageError, type Command } from '../command';

export const lspCommand: Command = {
  name: 'lsp',
  summary: 'Serve an editor over the Language Server Protocol.',
  flags: {
    stdio: { help: 'Speak on standard input and output (required)' },
    clientProcessId: { value: 'PID', help: 'End when this process does' },
  },
  run(args) {
    if (!args.has('stdio')) throw new UsageError('"kubeproof lsp" needs --stdio');
    process.stdout.on('error', () => process.exit());
    (require('../../lsp/server') as typeof import('../../lsp/server')).serve();
    return undefined;
  },
};
