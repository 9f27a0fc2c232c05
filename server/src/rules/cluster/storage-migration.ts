// The commands that take old versions out of a live CRD's `status.storedVersions`.
import { storedVersionsOf } from '../../kubernetes/cluster/crd-versions';
import { commandLine, kubectlFor } from '../../kubernetes/cluster/kubectl';
import type { Cluster } from '../../kubernetes/cluster/snapshot';
import type { Resource } from '../../kubernetes/resource';

/** A sentence, with each command between backticks. `kept` are the versions that may stay, the preferred one first. */
export function migrationSteps(cluster: Cluster, live: Resource, kept: readonly string[]): string {
  const kubectl = (...words: string[]) => commandLine([...kubectlFor(cluster), ...words]);
  const patch = (type: string, body: object, ...flags: string[]) =>
    kubectl('patch', 'crd', live.name!, ...flags, `--type=${type}`, `--patch=${JSON.stringify(body)}`);
  const versions = live.root.select('spec.versions[]');
  const names = versions.map((version) => version.get('name')?.text ?? '');
  const storage = versions.findIndex((version) => version.get('storage')?.boolean);
  const target = [names[storage] ?? '', ...kept].find((name) => kept.includes(name) && names.includes(name));
  const stays = storedVersionsOf(live)
    .map(({ text }) => text)
    .filter((name) => kept.includes(name));

  const setStorage = (index: number, value: boolean) => ({
    op: 'replace',
    path: `/spec/versions/${index}/storage`,
    value,
  });
  const switchStorage =
    target === undefined
      ? 'apply this CRD once with the old versions still listed, as storage: false'
      : `run \`${patch('json', [setStorage(storage, false), setStorage(names.indexOf(target), true)])}\``;
  const status = { storedVersions: [...new Set([...stays, target ?? kept[0]])] };
  const steps = [
    ...(target === names[storage] ? [] : [switchStorage]),
    `rewrite the objects with \`${kubectl('get', live.name!, '--all-namespaces', '--output=json')} | ${kubectl('replace', '--filename=-')}\``,
    `run \`${patch('merge', { status }, '--subresource=status')}\``,
  ];
  const takesOver = target !== undefined && target !== names[storage];
  return `To migrate, ${steps.join('; then ')}.${takesOver ? ' The next server-side apply needs --force-conflicts.' : ''}`;
}
