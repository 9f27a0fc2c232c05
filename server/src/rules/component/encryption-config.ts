import { onFirstUse } from '../../libraries';
import { all, DURATION, INT32, listOf, object, STRING, STRINGS } from '../../schema/compact';
import type { Field, Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { decodeBase64 } from '../../values/base64';
import type { ReportFn } from '../rule';
import { isLeftOut } from '../shared/blanks';
import { choice, formOf, goDuration, reportForms } from '../shared/value-forms';
import { configFileRule } from './config-file';

const KEY_SIZES = new Map([
  ['aescbc', [16, 24, 32]],
  ['aesgcm', [16, 24, 32]],
  ['secretbox', [32]],
]);
const PROVIDERS = [...KEY_SIZES.keys(), 'kms', 'identity'];

const schema = onFirstUse(() => {
  const withKeys = object({ keys: listOf(object(all(STRING, 'name secret'))) });
  const kms = object(all(STRING, 'apiVersion name endpoint'), { cachesize: INT32, timeout: DURATION });
  const provider = object(all(withKeys, 'aescbc aesgcm secretbox'), { identity: object({}), kms });
  return object(all(STRING, 'apiVersion kind'), {
    resources: listOf(object({ resources: STRINGS, providers: listOf(provider) })),
  });
});

export const encryptionConfig = configFileRule({
  id: 'component/encryption-config',
  severity: 'error',
  summary: 'An EncryptionConfiguration has a key of the wrong length, or another fault that stops kube-apiserver.',
  why:
    'The API server reads the file as it starts, and exits. A key is the base64 of its bytes, as `head -c 32 /dev/urandom | base64` ' +
    'makes it. The first provider writes, so one that stands after `identity` encrypts nothing; that is a note.',
  prevents: ['secret is not of the expected length', 'secrets must be base64 encoded', 'error while parsing file'],
  fixes: 'safe',
  kinds: /^EncryptionConfig/,
  kind: 'EncryptionConfiguration',
  apiVersion: 'apiserver.config.k8s.io/v1',
  schema,
  example: {
    files: {
      'encryption.yaml': `
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
          - resources: [secrets]
            providers:
              - aescbc:
                  keys:
                    - name: first
                      secret: «dG9vIHNob3J0»`,
    },
  },
  check(root, { report }) {
    reportMissing(root, ['resources'], report);
    for (const entry of root.select('resources[]')) {
      reportMissing(entry, ['resources', 'providers'], report);
      checkResources(entry.select('resources[]'), report);
      for (const provider of entry.select('providers[]')) checkProvider(provider, report);
      const [first, ...others] = entry.select('providers[]');
      const identity = first?.get('identity');
      if (identity && others.length > 0)
        report(identity.key, 'identity is the first provider, so these resources are written unencrypted.', {
          severity: 'info',
        });
    }
  },
});

function reportMissing(map: Node, names: readonly string[], report: ReportFn): void {
  if (map.kind !== 'map' || map.hasUnknownKey) return;
  for (const name of names) {
    const field = map.get(name);
    // Keys are often taken out before the file is committed.
    if (!field || field.string === '' || (field.kind === 'list' && field.items.length === 0))
      report(map.field(name) ?? map, `"${name}" is required, and must not be empty.`, { uncertain: name === 'secret' });
  }
}

function checkResources(resources: readonly Node[], report: ReportFn): void {
  for (const node of resources) {
    const { string: name = '' } = node;
    if (/[A-Z]/.test(name) && !isLeftOut(name))
      report(node, `The resource ${show(node)} should not contain capital letters.`);
    else if (name === '*') report(node, 'Use "*." for the core group and "*.*" for all resources, not "*".');
    else if (name && resources.some((other) => other.string !== name && covers(other.text, name)))
      report(node, `A wildcard of the same list covers ${show(node)} (using overlapping resources).`);
  }
}

const covers = (wildcard: string, name: string) =>
  wildcard === '*.*' || wildcard === `*.${name.split('.').slice(1).join('.')}`;

function checkProvider(provider: Node, report: ReportFn): void {
  if (provider.kind !== 'map' || provider.fields.some(({ name }) => !PROVIDERS.includes(name))) return;
  const [first, second] = provider.fields.filter(({ isNull }) => !isNull);
  if (!first) {
    const advice = provider.field('identity') ? 'write "identity: {}"' : `it needs one of ${listed(PROVIDERS, 'or')}`;
    return report(provider, `This provider is empty (does not contain any of the expected providers); ${advice}.`);
  }
  if (second) report(second.key, `${second.name} needs an item of its own (more than one provider specified).`);
  if (first.name === 'kms') checkKms(first, report);
  else if (first.name !== 'identity') checkKeys(first, report);
}

function checkKeys(provider: Field, report: ReportFn): void {
  const sizes = KEY_SIZES.get(provider.name)!;
  reportMissing(provider, ['keys'], report);
  for (const key of provider.select('keys[]')) {
    reportMissing(key, ['name', 'secret'], report);
    const secret = key.get('secret');
    if (!secret?.string) continue;
    const size = decodeBase64(secret.string)?.length;
    if (size !== undefined && sizes.includes(size)) continue;
    const wanted = `${provider.name} takes ${listed(sizes.map(String), 'or')} bytes`;
    const message =
      size === undefined
        ? `This key is no base64 (secrets must be base64 encoded); ${wanted}.`
        : `This key has ${size} bytes, but ${wanted} (secret is not of the expected length).`;
    report(secret, message, { severity: isLeftOut(secret.string) ? 'info' : 'error' });
  }
}

function checkKms(kms: Node, report: ReportFn): void {
  reportMissing(kms, ['name', 'endpoint'], report);
  const endpoint = formOf('a socket such as unix:///run/kms.sock', /^unix:/, (text) => `unix://${text}`);
  reportForms(kms, { apiVersion: choice('v1', 'v2'), endpoint, timeout: goDuration }, report);
  const [version, cacheSize] = [kms.get('apiVersion'), kms.get('cachesize')];
  if (version?.string === 'v2' && cacheSize) report(cacheSize.key, 'cachesize is not supported in KMS v2.');
  if (kms.kind === 'map' && (!version || version.string === 'v1'))
    report(version ?? kms, 'KMS v1 needs the feature gate KMSv1=true from Kubernetes 1.29 on; v2 replaces it.', {
      severity: 'info',
    });
}
