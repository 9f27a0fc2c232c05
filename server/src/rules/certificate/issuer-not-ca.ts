import { CERT_MANAGER, certificatesBehind, mayBeCa } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { secretField, secretFields } from '../../kubernetes/data/secret-fields';
import { certificatesOf } from '../../kubernetes/tls/certificate-places';
import { addField, replaceValue } from '../../text/edit/edits';
import { resourceRule, unsafeFix } from '../rule';
import { shopCertificates, tlsSecretExample } from './examples';

export const issuerNotCa = resourceRule({
  id: 'certificate/issuer-not-ca',
  severity: 'error',
  summary: "The Secret of a cert-manager CA Issuer does not hold a CA's certificate and key.",
  why:
    'The Issuer never becomes ready, and every Certificate that names it stays pending. ' +
    'The first certificate of `tls.crt` must be a CA, and `tls.key` its key.',
  prevents: ['certificate is not a CA'],
  fixes: 'unsafe',
  kinds: ['Issuer', 'ClusterIssuer'],
  example: {
    certificates: shopCertificates(),
    files: {
      'issuer.yaml': `
        apiVersion: cert-manager.io/v1
        kind: Issuer
        metadata:
          name: shop
        spec:
          ca:
            secretName: «shop-tls»`,
      'secret.yaml': tlsSecretExample('<<b64 shop.crt>>', '<<b64 shop.key>>'),
    },
  },
  check({ resource, scope, report }) {
    const node = resource.group === CERT_MANAGER ? resource.root.at('spec', 'ca', 'secretName') : undefined;
    if (!node?.string) return;
    const isClusterWide = resource.kind === 'ClusterIssuer';
    const namespace = isClusterWide ? undefined : resource.namespace;
    const match = scope.find({ kind: 'Secret', group: '', name: node.string, namespace });
    const uncertain = match.isDistant || isClusterWide;
    const [secret] = match.resources;
    if (secret && match.resources.every(faultOf)) {
      const related = [{ at: secretField(secret, 'tls.crt')?.node.key ?? secret.location, message: 'The Secret' }];
      report(node, `${secret.label} cannot sign for this ${resource.kind}: ${faultOf(secret)}.`, {
        uncertain,
        related,
      });
    }
    const requests = certificatesBehind(match);
    const [request] = requests;
    const spec = request?.root.get('spec');
    if (!request || !spec || requests.some(mayBeCa)) return;
    const flag = spec.field('isCA');
    const outcome = `the ${resource.kind} cannot sign with it ("certificate is not a CA")`;
    report(node, `${request.label} makes this Secret without isCA: true, so ${outcome}.`, {
      uncertain,
      related: [{ at: request.location, message: 'The Certificate' }],
      fix: unsafeFix('Set isCA: true', flag ? replaceValue(flag, true) : addField(spec, 'isCA', true)),
    });
  },
});

function faultOf(secret: Resource): string | undefined {
  const fields = secretFields(secret);
  if (fields.length === 0 || fields.some(({ node }) => node.hasUnknownName)) return undefined;
  const missing = ['tls.crt', 'tls.key'].find((key) => !secretField(secret, key));
  if (missing) return `it has no ${missing}`;
  const [first] = certificatesOf(secret);
  return !first?.isUnderstood || first.isCa
    ? undefined
    : `its first certificate, ${first.label}, is no CA ("certificate is not a CA")`;
}
