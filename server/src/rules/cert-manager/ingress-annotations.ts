import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { resourceRule } from '../rule';
import { ingressExample } from './examples';
import { checkLifetime } from './lifetime';

export const ingressAnnotations = resourceRule({
  id: 'cert-manager/ingress-annotations',
  severity: 'error',
  summary: 'The cert-manager annotations of an Ingress or Gateway contradict each other, or have nothing to act on.',
  why:
    'The API server accepts them, and cert-manager only records an event and makes no Certificate. ' +
    '`issuer-kind` and `issuer-group` go with `issuer`, also for an external issuer that is cluster-wide.',
  prevents: ['may not be set', 'Could not determine issuer for ingress due to bad annotations', 'Skipped a TLS block'],
  fixes: 'unsafe',
  kinds: ['Ingress', 'Gateway'],
  example: ingressExample('cert-manager.io/cluster-issuer: public', '«cert-manager.io/issuer»: internal'),
  check({ resource, report }) {
    const annotations = resource.root.at('metadata', 'annotations');
    if (!annotations) return;
    const annotation = (name: string) => annotations.get(`${CERT_MANAGER}/${name}`);
    const clusterIssuer = annotation('cluster-issuer');
    const issuer = clusterIssuer ?? annotation('issuer');
    if (!issuer) return;
    const excluded = clusterIssuer ? ['issuer', 'issuer-kind', 'issuer-group'] : [];
    for (const other of excluded.flatMap((name) => annotation(name) ?? [])) {
      report(other.key, `Both ${issuer.name} and ${other.name} may not be set; cert-manager makes no Certificate.`, {
        related: [{ at: issuer.key, message: 'The other annotation' }],
      });
    }
    const [duration, renewBefore, percentage] = ['duration', 'renew-before', 'renew-before-percentage'].map(annotation);
    checkLifetime({ duration, renewBefore, percentage }, report);

    if (resource.kind === 'Ingress' && resource.root.get('spec')?.kind === 'map' && !resource.root.at('spec', 'tls')) {
      report(issuer.key, 'cert-manager makes no Certificate for this Ingress, since it has no spec.tls.', {
        severity: 'info',
      });
    }
    // Some controllers take a bare host for a cue to use their default certificate, so this may be meant.
    for (const entry of resource.root.select('spec.tls[]')) {
      const missing = entry.kind === 'map' && ['hosts', 'secretName'].find((name) => !entry.get(name));
      if (missing)
        report(entry, `cert-manager skips this TLS block, since it has no "${missing}".`, { severity: 'info' });
    }
  },
});
