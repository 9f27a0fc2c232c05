// What uses a certificate file: the node whose PKI folder holds it, a flag of a static pod, or a setting in a config file.
import { certificatesIn, pemIn } from '../../pki/value';
import type { Usage } from '../../pki/verdict';
import type { Database } from '../../project/database';
import { fileKind } from '../../project/documents';
import { rootOf } from '../../project/files';
import { baseName, folderOf, isWithin, joinPath, relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { kubernetesDocuments, roleOf } from '../classify';
import type { CertificatePlace } from './certificate-places';
import { isCurrent } from './kubeconfigs';
import { BOTH, CLIENT, isUnusedCopy, SERVER, type Role } from './node-layouts';
import { fileNamedBy, keyBeside, pemFile, roleAt } from './pem-files';

export interface FileUse extends Omit<Role, 'issuer' | 'signingKey'> {
  /** The file's BEGIN line, or the setting that names it. */
  readonly at: Span;
  readonly place: CertificatePlace;
  readonly key: CertificatePlace | undefined;
  readonly issuer?: CertificatePlace | undefined;
  /** It holds the public keys of service account tokens, for which no date counts. */
  readonly verifiesTokens?: boolean;
  /** Addresses or URLs at which it is served. */
  readonly addresses?: Setting | undefined;
  /** The Common Names that its server accepts. */
  readonly allowedNames?: Setting | undefined;
}

interface Setting {
  readonly name: string;
  readonly value: string;
  readonly node: Node;
}

/** A setting that names a certificate file, with the settings beside it that bear on that file. */
interface Row {
  readonly usages?: readonly Usage[];
  readonly key?: string;
  readonly issuer?: string;
  readonly addresses?: string;
  readonly allowedNames?: string;
  readonly verifiesTokens?: boolean;
}

interface Uses {
  readonly uses: readonly FileUse[];
  /** Some named file is out of view, or may not be read. */
  readonly missesFiles: boolean;
}

const ROWS = new Map<string, Row>(
  Object.entries({
    'tls-cert-file': { usages: SERVER, key: 'tls-private-key-file', addresses: 'advertise-address' },
    'kubelet-client-certificate': { usages: CLIENT, key: 'kubelet-client-key' },
    'etcd-certfile': { usages: CLIENT, key: 'etcd-keyfile', issuer: 'etcd-cafile' },
    'proxy-client-cert-file': {
      usages: CLIENT,
      key: 'proxy-client-key-file',
      issuer: 'requestheader-client-ca-file',
      allowedNames: 'requestheader-allowed-names',
    },
    'service-account-key-file': { verifiesTokens: true, key: 'service-account-signing-key-file' },
    'cluster-signing-cert-file': { key: 'cluster-signing-key-file' },
    'cert-file': { usages: SERVER, key: 'key-file', addresses: 'advertise-client-urls' },
    'peer-cert-file': {
      usages: BOTH,
      key: 'peer-key-file',
      issuer: 'peer-trusted-ca-file',
      addresses: 'initial-advertise-peer-urls',
    },
    'client-certificate': { usages: CLIENT, key: 'client-key' },
    certFile: { usages: CLIENT, key: 'keyFile', issuer: 'caFile' },
    tlsCertFile: { usages: SERVER, key: 'tlsPrivateKeyFile' },
  }),
);
const BUNDLE_SETTING = /ca-?file$|certificate-authority$/i;
/** The mappings of a kubeconfig, and of kubeadm's and the kubelet's configuration, that name files. */
const MAPPINGS: Readonly<Record<string, readonly string[]>> = {
  kubeconfig: ['clusters[].cluster', 'users[].user'],
  kubeadm: ['', 'etcd.external', 'authentication.x509'],
};

export const fileUses = defineQuery('uses of certificate files', (db, file: string): Uses => {
  if (fileKind(db, file) === 'pem') return { uses: ownUse(db, file), missesFiles: false };
  const isCopy = isUnusedCopy(relativePath(rootOf(db, file), folderOf(file)));
  const named = kubernetesDocuments(db, file).flatMap((document) => {
    const { root } = document;
    if (!root || !isSound(document)) return [];
    if (root.get('kind')?.text === 'Pod' && !isCopy)
      return root.select('spec.containers[]').flatMap((container) => usesOfContainer(db, container, root));
    const role = roleOf(document);
    return (MAPPINGS[role] ?? [])
      .flatMap((path) => root.select(path))
      .flatMap((mapping) => {
        const settings = mapping.fields.map((node) => ({ name: node.name, value: node.string ?? '', node }));
        const mayBeUnused = role === 'kubeconfig' && !isCurrent(root, mapping);
        return usesAmong(db, settings, (path) => path, { user: baseName(file), mayBeUnused });
      });
  });
  return { uses: named.filter((use) => use !== undefined), missesFiles: named.includes(undefined) };
});

/** Outside a PKI folder, a file is here because the user named it. */
function ownUse(db: Database, file: string): FileUse[] {
  const role = roleAt(db, file);
  const chain = pemFile(db, file, 'chain');
  const [first] = certificatesIn(chain);
  const holdsOnlyKeys =
    !first && pemIn(chain)?.blocks.some(({ label }) => /KEY$|REQUEST$|PARAMETERS$|CRL$/.test(label));
  if (!chain || (!role && holdsOnlyKeys)) return [];
  const beside = (name: string | undefined, holds: CertificatePlace['holds']) =>
    name === undefined ? undefined : pemFile(db, joinPath(folderOf(file), name), holds);
  const isBundle = role ? !role.usages : first?.isCa === true || first?.subjectId === first?.issuerId;
  return [
    {
      user: '',
      ...role,
      at: chain.node.key,
      place: isBundle ? { ...chain, holds: 'bundle' } : chain,
      key: role?.signingKey ? beside(role.signingKey, 'key') : keyBeside(db, file),
      issuer: beside(role?.issuer, 'bundle'),
      verifiesTokens: role?.signingKey !== undefined,
    },
  ];
}

/** Only a file that a hostPath volume shows is the node's. */
function usesOfContainer(db: Database, container: Node, pod: Node): (FileUse | undefined)[] {
  const words = [...container.select('command[]'), ...container.select('args[]')];
  const flags = words.flatMap((node, index) => {
    const [, name, value] = /^--([\w-]+)(?:=(.*))?$/.exec(node.string ?? '') ?? [];
    const holder = value === undefined ? words[index + 1] : node;
    return name && holder ? { name, value: value ?? holder.string ?? '', node: holder } : [];
  });
  const onNode = (path: string) => {
    const [mount] = container
      .select('volumeMounts[].mountPath')
      .filter(({ text }) => isWithin(text.replace(/\/$/, ''), path))
      .sort((a, b) => b.text.length - a.text.length);
    const name = mount?.parent?.get('name')?.text;
    const volume = pod.select('spec.volumes[]').find((each) => each.get('name')?.text === name);
    const hostPath = volume?.at('hostPath', 'path')?.string;
    const subPath = mount?.parent?.get('subPath')?.text ?? '';
    return mount && hostPath ? joinPath(hostPath, `${subPath}/${path.slice(mount.text.length)}`) : undefined;
  };
  return usesAmong(db, flags, onNode, { user: container.get('name')?.text ?? 'a pod' });
}

/** Undefined stands for a file that cannot be read. */
function usesAmong(
  db: Database,
  settings: readonly Setting[],
  onNode: (path: string) => string | undefined,
  owner: Pick<Role, 'user' | 'mayBeUnused'>,
): (FileUse | undefined)[] {
  const setting = (name: string | undefined) => settings.findLast((each) => each.name === name && each.value !== '');
  const placeAt = (named: Setting | undefined, holds: CertificatePlace['holds']) => {
    const path = named && onNode(named.value);
    const file = path && fileNamedBy(db, named.node.source.file, path);
    return file ? pemFile(db, file, holds) : undefined;
  };
  return settings.flatMap((named) => {
    const row = ROWS.get(named.name) ?? (BUNDLE_SETTING.test(named.name) ? {} : undefined);
    if (!row || !/^[^\n]{1,300}$/.test(named.value) || !onNode(named.value)) return [];
    const place = placeAt(named, row.usages ? 'chain' : 'bundle');
    if (!place) return undefined;
    const { file } = place.node.source;
    const role = roleAt(db, file);
    const ownIssuer =
      row.usages && role?.issuer ? pemFile(db, joinPath(folderOf(file), role.issuer), 'bundle') : undefined;
    // Of several public keys, any may be the signer's; and with SNI another certificate may serve an address.
    const isOneOfSeveral = settings.filter(({ name }) => name === named.name).length > 1;
    const hasOthers = setting('tls-sni-cert-key') !== undefined;
    return {
      ...owner,
      user: `${owner.user} (${named.name})`,
      at: named.node,
      place,
      usages: row.usages,
      key: isOneOfSeveral ? undefined : placeAt(setting(row.key), 'key'),
      issuer: placeAt(setting(row.issuer), 'bundle') ?? ownIssuer,
      verifiesTokens: row.verifiesTokens,
      servesApi: role?.servesApi && !hasOthers,
      renewal: role?.renewal,
      addresses: hasOthers ? undefined : setting(row.addresses),
      allowedNames: setting(row.allowedNames),
    };
  });
}
