import { namespace, service, together, WEBHOOK_PKI } from '../../support/cluster-objects';
import { objectsIn, startMockCluster } from '../../support/mock-cluster';
import { withCertificates } from '../../support/pki';

export const SHOP = namespace('shop');
export const clusterWith = (documents, options) =>
  startMockCluster({ objects: objectsIn(together(...documents), WEBHOOK_PKI), ...options });
export const filled = (files) => withCertificates(typeof files === 'string' ? { 'a.yaml': files } : files, WEBHOOK_PKI);
export const addressed = (ip, inNamespace = 'shop') =>
  `${service('web')}\n  clusterIP: ${ip}`.replace(', namespace: shop', inNamespace && `, namespace: ${inNamespace}`);
export const frozen = (value) =>
  `\napiVersion: v1\nkind: Secret\nmetadata: { name: database, namespace: shop }\nstringData: { word: ${value} }`;
