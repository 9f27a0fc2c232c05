import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { catalogProjects } from '../../server/src/schema/catalog';
import { PROJECTS } from '../operators/projects';
import { ROOT } from './programs';

const credit = (name: string, repository: string, license: string) =>
  `  ${name} (${license}), https://github.com/${repository}`;

/** Where each table in server/data comes from. */
function dataCredits(): string {
  const operators = catalogProjects().map(({ id, name, repository, license }) => {
    const mirror = PROJECTS[id]?.mirror;
    return (
      credit(name, repository, license) +
      (mirror ? `, through the copies in https://github.com/${mirror.repository}` : '')
    );
  });
  return [
    "Kubeproof's data files are generated from the work of the following projects and their authors.",
    '\ndata/kubernetes.json holds the kinds and fields of:',
    credit('Kubernetes', 'kubernetes/kubernetes', 'Apache-2.0'),
    credit('Kubernetes API types', 'kubernetes/api', 'Apache-2.0'),
    '\ndata/components.json holds the flags, feature gates and admission plugins of Kubernetes, in part as listed by:',
    credit('Gardener', 'gardener/gardener', 'Apache-2.0'),
    credit('Sidero Labs go-kubernetes', 'siderolabs/go-kubernetes', 'MPL-2.0'),
    '\ndata/descriptions.json holds the descriptions of those fields, as given by:',
    credit('Kubernetes JavaScript client', 'kubernetes-client/javascript', 'Apache-2.0'),
    '\ndata/kubespray.json holds the variables of:',
    credit('Kubespray', 'kubernetes-sigs/kubespray', 'Apache-2.0'),
    '\ndata/operators holds the kinds and fields of:',
    ...operators,
    '',
  ].join('\n');
}

/** Credits the sources of the data, and writes the licence of every package that one of the bundled files belongs to. */
export function writeNotices(bundledFiles: readonly string[], output: string): void {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(resolve(ROOT, folder))).sort();
  writeFileSync(
    output,
    [dataCredits(), 'Kubeproof bundles the following packages.\n', ...new Set(notices)].join(`\n${'-'.repeat(78)}\n`),
  );
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Record<
    string,
    string
  >;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying|copyright)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`${name} ${version} (${license})`, ...texts].join('\n\n') + '\n';
}
