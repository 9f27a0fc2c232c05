import { useDownloadedBases } from '../../host/cache/downloads';
import { cacheFolder } from '../../host/cache/folder';
import { DEFAULT_DOWNLOAD_SECONDS, downloadAll, type Result } from '../../host/download/run';
import { hostsOf, wantedIn, type Choice, type Wanted } from '../../host/download/wanted';
import { redactText } from '../../text/redactor';
import { counted, printable } from '../../text/wording';
import { UsageError, type Command } from '../command';
import { Places } from '../formats/places';
import { printLines } from '../output/print';
import { showStep } from '../output/progress';
import { openTargets, orCurrentFolder } from '../workspace/targets';

const NOTHING_WANTED = 'Nothing to download: no file here uses a chart or a base from elsewhere.';

export const downloadCommand: Command = {
  name: 'download',
  operands: '[PATH...]',
  summary: 'Bring the charts and remote Kustomize bases that the files use into your cache, with your helm and git.',
  flags: {
    list: { help: 'Only list the downloads and their hosts; contact none' },
    'plain-http': { value: 'HOST[:PORT]', help: 'A registry that has no TLS; may be repeated' },
    timeout: { value: 'SECONDS', help: `The time limit for each download (${DEFAULT_DOWNLOAD_SECONDS})` },
  },
  async run(args) {
    const seconds = args.seconds('timeout') ?? DEFAULT_DOWNLOAD_SECONDS;
    const targets = openTargets(orCurrentFolder(args.operands));
    const { workspace, disk, includes } = targets;
    const places = new Places(targets);
    const findWanted = () => {
      useDownloadedBases(workspace.db, disk);
      const files = [...workspace.files];
      // A release is built on behalf of the file that deploys it, which need not be among those named.
      const direct = new Set(wantedIn(workspace.db, files.filter(includes)).map(({ key }) => key));
      return wantedIn(workspace.db, files).filter(
        ({ key, uses }) => direct.has(key) || uses.some(({ source }) => includes(source.file)),
      );
    };
    const first = findWanted();
    if (first.length === 0 || args.has('list')) {
      await printRedacted(first.length === 0 ? [NOTHING_WANTED] : listing(places, first));
      return 0;
    }

    const interruption = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => interruption.abort());
    const options = { helm: 'helm', seconds, plainHttpHosts: args.names('plain-http'), signal: interruption.signal };
    const tell = (line: string) => {
      showStep('');
      process.stderr.write(`${shown(line)}\n`);
    };
    const results = await downloadAll(findWanted, options, {
      onHosts: (hosts) => tell(`Contacting ${hosts.join(', ')}`),
      onStart: ({ label }, done, total) => showStep(shown(`[${done}/${total}] ${label}`).slice(0, 79)),
      onResult(result, done, total) {
        if (result.is !== 'kept') tell(`[${done}/${total}] ${lineOf(places, result)}`);
      },
    });
    showStep('');
    if (interruption.signal.aborted) throw new UsageError('interrupted; what was finished is kept');
    const count = (wanted: Result['is']) => results.filter(({ is }) => is === wanted).length;
    const skipped = count('skipped') > 0 ? `, ${count('skipped')} skipped` : '';
    await printRedacted([
      `${count('downloaded')} downloaded, ${count('kept')} already there${skipped}, ${count('failed')} failed. The cache is ${cacheFolder()}.`,
    ]);
    return count('failed') > 0 ? 1 : 0;
  },
};

function listing(places: Places, all: readonly Wanted[]): string[] {
  const stateOf = (wanted: Wanted) => {
    if (wanted.refusal !== undefined) return `${wanted.refusal} (${placeOf(places, wanted)})`;
    return wanted.cached ? `have ${described(wanted.cached)}${wanted.isSettled ? '' : ', will ask again'}` : 'missing';
  };
  const hosts = hostsOf(all);
  return [
    ...all.map((wanted) => `${wanted.kind.padEnd(5)} ${wanted.label}: ${stateOf(wanted)}`),
    '',
    hosts.length > 0
      ? `A download would contact ${counted(hosts.length, 'host')}:`
      : 'A download would contact no host.',
    ...hosts.map((host) => `  ${host}`),
  ];
}

function lineOf(places: Places, result: Result): string {
  const { wanted } = result;
  if ('choice' in result) return `${wanted.label}: ${described(result.choice)}`;
  const fallback = wanted.cached ? `; ${described(wanted.cached)} stays in use` : '';
  return `${result.is} ${wanted.label} (${placeOf(places, wanted)}): ${result.reason}${fallback}`;
}

function described(choice: Choice): string {
  const revision = choice.revision?.replace(/([\da-f]{12})[\da-f]+$/, '$1');
  if (!('version' in choice)) return revision!;
  const lack = choice.schemaFailure === undefined ? '' : `, without the schema ${choice.schemaFailure}`;
  return `${choice.version}${revision ? ` (${revision})` : ''}${lack}`;
}

function placeOf(places: Places, { uses: [use] }: Wanted): string {
  const { file, line } = places.lineOf(use!.focus);
  return `${file}:${line}`;
}

const shown = (line: string) => printable(redactText(line));
const printRedacted = (lines: readonly string[]) => printLines(lines.map((line) => redactText(line)));
