// The PKI folders that installers write on a node, and what each certificate in them is for.
import type { Usage } from '../../pki/verdict';
import { baseName, folderOf } from '../../project/paths';

export interface Role {
  /** Who presents it or trusts it. */
  readonly user: string;
  /** What a leaf must be allowed to do. Left out, it is a CA, or with `signingKey` a public key. */
  readonly usages?: readonly Usage[];
  /** The CA that must verify it, relative to its folder. */
  readonly issuer?: string;
  /** It must be valid for the names of the Service `kubernetes`. */
  readonly servesApi?: boolean;
  /** The private key that signs service account tokens. */
  readonly signingKey?: string;
  /** Nothing may read it any more. */
  readonly mayBeUnused?: boolean;
  /** How to renew a leaf. `NAME` stands for kubeadm's name for it. */
  readonly renewal?: string;
}

interface Layout {
  /** A folder has this layout if its path matches, or if it holds a file of each of `markers`. */
  readonly folder: RegExp;
  readonly markers?: readonly RegExp[];
  readonly renewal?: string;
  /** The first that matches a file's name. */
  readonly roles: readonly (readonly [name: RegExp, role: Role])[];
}

export const SERVER = ['serverAuth'] as const;
export const CLIENT = ['clientAuth'] as const;
export const BOTH = [...SERVER, ...CLIENT];
const KUBEADM_RENEWAL = 'Run "kubeadm certs renew NAME", then restart the static pod.';
const RANCHER_RENEWAL = 'A restart of k3s or RKE2 renews it.';

const server = (user: string, issuer: string): Role => ({ user, usages: SERVER, issuer });
const client = (user: string, issuer: string): Role => ({ user, usages: CLIENT, issuer });
const apiServer = (issuer: string): Role => ({ ...server('kube-apiserver', issuer), servesApi: true });

const etcdRoles = (issuer: string): Layout['roles'] => [
  [/^ca\./, { user: 'etcd' }],
  [/^(etcd-)?server\b/, server('etcd', issuer)],
  [/^(etcd-)?(peer|member)\b/, { user: 'etcd, towards its peers', usages: BOTH, issuer }],
  [/^(admin|node)-|\bclient\b/, client('a client of etcd', issuer)],
];

const LAYOUTS: readonly Layout[] = [
  // kubeadm, and Kubespray, which calls the folder `ssl`.
  {
    folder: /\/kubernetes\/(pki|ssl)$/,
    markers: [/^ca\.crt$/, /^(apiserver.*\.crt|front-proxy-.*\.crt|sa\.pub)$/],
    renewal: KUBEADM_RENEWAL,
    roles: [
      [/^ca\.crt$/, { user: 'the whole cluster' }],
      [/^front-proxy-ca\.crt$/, { user: 'aggregated APIs' }],
      [/^apiserver\.crt$/, apiServer('ca.crt')],
      [/^apiserver-kubelet-client\.crt$/, client('kube-apiserver, towards kubelets', 'ca.crt')],
      [/^apiserver-etcd-client\.crt$/, client('kube-apiserver, towards etcd', 'etcd/ca.crt')],
      [/^front-proxy-client\.crt$/, client('kube-apiserver, towards aggregated APIs', 'front-proxy-ca.crt')],
      [/^sa\.pub$/, { user: 'kube-apiserver', signingKey: 'sa.key' }],
    ],
  },
  // k3s and RKE2: `server/tls/etcd`, then `server/tls` and `agent`, then RKE2's folders below `server/tls`.
  {
    folder: /\/server\/tls\/etcd$/,
    markers: [/^peer-ca\.crt$/, /^peer-server-client\.crt$/],
    renewal: RANCHER_RENEWAL,
    roles: [
      [/-ca\.crt$/, { user: 'etcd' }],
      [/^server-client\.crt$/, { user: 'etcd', usages: BOTH, issuer: 'server-ca.crt' }],
      [/^peer-server-client\.crt$/, { user: 'etcd, towards its peers', usages: BOTH, issuer: 'peer-ca.crt' }],
      [/^client\.crt$/, client('kube-apiserver, towards etcd', 'server-ca.crt')],
    ],
  },
  {
    folder: /\/(k3s|rke2)\/(server\/tls|agent)$/,
    markers: [
      /^(server|client)-ca\.crt$/,
      /^(serving-kube(let|-apiserver)|client-(kubelet|kube-apiserver|admin))\.crt$/,
    ],
    renewal: RANCHER_RENEWAL,
    roles: [
      [/^(server|client|request-header)-ca\.crt$/, { user: 'the whole cluster' }],
      [/^serving-kube-apiserver\.crt$/, apiServer('server-ca.crt')],
      [/^serving-kubelet\.crt$/, server('the kubelet', 'server-ca.crt')],
      [/^client-auth-proxy\.crt$/, client('kube-apiserver, towards aggregated APIs', 'request-header-ca.crt')],
      // Components that can be switched off, whose files then stay behind.
      [
        /^client-(kube-proxy|(k3s|rke2)-[\w-]+)\.crt$/,
        { ...client('a client of the API server', 'client-ca.crt'), mayBeUnused: true },
      ],
      [/^client-[\w-]+\.crt$/, client('a client of the API server', 'client-ca.crt')],
    ],
  },
  {
    folder: /\/tls\/kube-(controller-manager|scheduler)$/,
    renewal: RANCHER_RENEWAL,
    roles: [[/^kube-[\w-]+\.crt$/, server('its health endpoint', '../server-ca.crt')]],
  },
  // kubeadm's etcd, then Kubespray's and those that are set up by hand.
  {
    folder: /\/(pki|ssl)\/etcd$/,
    markers: [/^ca\.crt$/, /^healthcheck-client\.crt$/],
    renewal: KUBEADM_RENEWAL,
    roles: [
      [/^healthcheck-client\.crt$/, { ...client('etcdctl', 'ca.crt'), mayBeUnused: true }],
      ...etcdRoles('ca.crt'),
    ],
  },
  { folder: /\/etcd(\/(ssl|pki|tls|certs))?$/, markers: [/^ca\.pem$/, /^member-.+\.pem$/], roles: etcdRoles('ca.EXT') },
];

const CERTIFICATE_FILE = /(?<![-.]key)\.(crt|pem|pub)$/;
/** Copies that no program reads, such as `testdata`, `pki.bak`, `pki-2029-05` and k3s's `tls-1700000000`. */
const NOT_IN_USE =
  /(^|\/)(tests?|testdata|test-data|e2e|_*fixtures?_*)(\/|$)|(^|[/._-])(bak|backups?|old|orig)([/._-]|$)|(pki|ssl|tls|kubernetes)[._-]\d{4}/i;

/** `siblings` are the files of its folder. */
export function roleOfFile(path: string, siblings: readonly { name: string }[]): Role | undefined {
  if (!CERTIFICATE_FILE.test(path)) return undefined;
  const [folder, name] = [folderOf(path), baseName(path)];
  // The name comes first, so that a folder of a thousand other certificates is not searched for each of them.
  if (!LAYOUTS.some(({ roles }) => roles.some(([pattern]) => pattern.test(name)))) return undefined;
  const holds = (marker: RegExp) => siblings.some((other) => marker.test(other.name));
  const layout = LAYOUTS.find((each) => each.folder.test(folder) || each.markers?.every(holds));
  const role = layout?.roles.find(([pattern]) => pattern.test(name))?.[1];
  if (!layout || !role) return undefined;
  const [stem, extension] = [name.slice(0, -4), name.slice(-3)];
  const kubeadmName = folder.endsWith('/etcd') ? `etcd-${stem}` : stem;
  return {
    ...role,
    issuer: role.issuer?.replace('EXT', extension),
    renewal: role.usages && layout.renewal?.replace('NAME', kubeadmName),
  };
}

/** Whether a relative folder holds test fixtures or a backup. */
export function isUnusedCopy(folder: string): boolean {
  return NOT_IN_USE.test(folder);
}
