import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { type ReportFn, safeFix } from '../rule';
import { kubeadmExample } from '../shared/examples';
import {
  choice,
  domainName,
  formOf,
  imageRepository,
  ipAddress,
  reportForms,
  type FormTable,
} from '../shared/value-forms';
import { kindOf, kubeadmRule } from './configuration';
import {
  absolutePath,
  altName,
  altNameInAnyCase,
  bootstrapToken,
  certificateKey,
  endpoint,
  hostAndPort,
  isPort,
  nodeName,
  SLOPPY,
} from './forms';

const NODE_FORMS: FormTable = {
  'nodeRegistration.name': nodeName,
  'nodeRegistration.imagePullPolicy': choice('Always', 'IfNotPresent', 'Never'),
};

const FORMS: Record<string, FormTable> = {
  InitConfiguration: {
    ...NODE_FORMS,
    'localAPIEndpoint.advertiseAddress': ipAddress(SLOPPY),
    'bootstrapTokens[].usages[]': choice('signing', 'authentication'),
    'bootstrapTokens[].groups[]': formOf(
      'a group that starts with "system:bootstrappers:"',
      /^system:bootstrappers:[a-z\d:-]{0,255}[a-z\d]$/,
    ),
    certificateKey,
  },
  JoinConfiguration: {
    ...NODE_FORMS,
    caCertPath: formOf('an absolute path that ends in .crt', /^([/\\]|[A-Za-z]:[/\\]).*\.crt$/),
    'controlPlane.localAPIEndpoint.advertiseAddress': ipAddress(SLOPPY),
    'controlPlane.certificateKey': certificateKey,
    'discovery.bootstrapToken.token': bootstrapToken,
    'discovery.bootstrapToken.apiServerEndpoint': hostAndPort,
    'discovery.tlsBootstrapToken': bootstrapToken,
    'discovery.file.kubeConfigPath': formOf(
      'a file or an HTTPS URL',
      (text) => /^(https:|[a-z]:[/\\])/i.test(text) || !/^[a-z][\w+.-]*:/i.test(text),
    ),
  },
  ClusterConfiguration: {
    controlPlaneEndpoint: endpoint,
    certificatesDir: absolutePath,
    imageRepository,
    encryptionAlgorithm: choice('RSA-2048', 'RSA-3072', 'RSA-4096', 'ECDSA-P256', 'ECDSA-P384'),
    'networking.dnsDomain': domainName,
    'apiServer.certSANs[]': altNameInAnyCase,
    'dns.imageRepository': imageRepository,
    'etcd.local.imageRepository': imageRepository,
    'etcd.local.dataDir': absolutePath,
    'etcd.local.serverCertSANs[]': altName,
    'etcd.local.peerCertSANs[]': altName,
    'etcd.external.caFile': absolutePath,
    'etcd.external.certFile': absolutePath,
    'etcd.external.keyFile': absolutePath,
  },
  ResetConfiguration: {
    certificatesDir: absolutePath,
    'unmountFlags[]': choice('MNT_FORCE', 'MNT_DETACH', 'MNT_EXPIRE', 'UMOUNT_NOFOLLOW'),
  },
};

export const invalidValue = kubeadmRule({
  id: 'kubeadm/invalid-value',
  severity: 'error',
  summary: 'An address, name, path or token in a kubeadm configuration does not have the form that its field takes.',
  why: 'kubeadm refuses the file. Endpoints and certificate names take no scheme, and certificate names no port.',
  prevents: [
    'must be a valid IP address or a valid RFC-1123 DNS subdomain',
    'altname is not a valid IP address',
    'path is not absolute',
    'was not of the form',
  ],
  fixes: 'safe',
  example: kubeadmExample(`
    controlPlaneEndpoint: «https://api.example.com:6443»`),
  check(root, { report }) {
    reportForms(root, FORMS[kindOf(root)] ?? {}, report);
    for (const holder of [root, root.get('controlPlane')]) {
      const port = holder?.at('localAPIEndpoint', 'bindPort');
      if (port?.number && !isPort(port.number))
        report(port, `Invalid value for bindPort: ${show(port)} is not a port number from 1 to 65535.`);
    }
    checkSocket(root.at('nodeRegistration', 'criSocket') ?? root.get('criSocket'), report);
  },
});

function checkSocket(socket: Node | undefined, report: ReportFn): void {
  if (!socket?.string || /^(unix|npipe):/.test(socket.string)) return;
  const edits = socket.text.startsWith('/') ? replaceValue(socket, `unix://${socket.text}`) : undefined;
  const fault = `The criSocket ${show(socket)} should start with "unix://"`;
  report(socket, `${fault} ("CRI endpoints without URL scheme is deprecated").`, {
    // kubeadm adds the scheme, and then takes the first word for a host.
    severity: /^[^/]*\s/.test(socket.text) ? 'error' : 'warning',
    fix: safeFix('Add "unix://"', edits),
  });
}
