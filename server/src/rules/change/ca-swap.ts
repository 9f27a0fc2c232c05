import type { Deployed } from '../../changes/deployed';
import { editedObjects } from '../../changes/pairs';
import { servingOf } from '../../kubernetes/tls/serving';
import { asksForInjection, tlsClientsOf, verifiesServer } from '../../kubernetes/tls/tls-clients';
import { certificatesIn } from '../../pki/value';
import { isFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import type { Database } from '../../project/database';
import { changeRule } from './change-rule';

const STEPS = 'Use three commits: put both CAs into caBundle, change the certificate, and then drop the old CA.';

export const caSwap = changeRule({
  id: 'change/ca-swap',
  severity: 'warning',
  summary: 'A caBundle and its serving certificate move to another CA in one step.',
  why:
    'The bundle reaches the API server at once, and the certificate reaches the pod later. Between the two, every call ' +
    'fails, and a webhook that fails closed may block its own restart.',
  prevents: ['certificate signed by unknown authority'],
  example: { files: {} },
  checkChange({ db, earlier, report }) {
    for (const { before, after } of editedObjects(db)) {
      const calls = workingCalls(db, after);
      const oldCalls = calls.length > 0 ? workingCalls(earlier, before) : [];
      for (const { host, bundle, anchors, served } of calls) {
        const old = oldCalls.find((other) => other.host === host);
        if (!old) continue;
        const dropsOldCa = isFailure(verify(old.served.chain, anchors));
        if (!dropsOldCa && !isFailure(verify(served.chain, old.anchors))) continue;
        const fact = dropsOldCa
          ? `caBundle drops the CA of the certificate that is served now, so calls fail until the pod has loaded the new ${served.secret.label}`
          : `caBundle gains its new CA together with ${served.secret.label}, so calls fail if the pod loads that first`;
        report(after, bundle.node, `${fact}. ${STEPS}`, {
          severity: dropsOldCa ? 'warning' : 'info',
          related: [{ at: served.field.node.key, message: 'The new certificate' }],
        });
      }
    }
  },
});

/** The calls of an object whose bundle verifies the one certificate that answers. */
function workingCalls(db: Database, object: Deployed) {
  const clients = asksForInjection(object.resource) ? [] : tlsClientsOf(object.resource).filter(verifiesServer);
  return clients.flatMap((client) => {
    const { bundle, host } = client;
    const [served, other] = bundle ? servingOf(object.scopeIn(db), client).served : [];
    if (!bundle || !served || other) return [];
    const anchors = certificatesIn(bundle);
    return verify(served.chain, anchors).kind === 'trusted' ? [{ host: host?.name, bundle, anchors, served }] : [];
  });
}
