import { pemIn } from '../../pki/value';
import { remove } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { safeFix, unsafeFix, type ResourceContext } from '../rule';
import { replaceBundleFix } from './bundle-fixes';
import { callRule, servedPlaces, type Call } from './calls';
import { mayPatchItself } from './writers';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';

export const caBundleEmpty = callRule({
  id: 'webhook/ca-bundle-empty',
  severity: 'warning',
  summary: 'A caBundle is the placeholder `Cg==`, or is missing although nothing in view will fill it.',
  why:
    '`Cg==` is one line break. A CRD with it is not Established, and once a real bundle has been injected, applying the file again is refused; ' +
    'leave the field out.\n\n' +
    'A missing bundle means the public roots, which sign no Service name. That alone is no fault, as controllers patch their own webhooks: ' +
    'it is reported only where the serving certificate is written in the files and no role allows such a patch.',
  prevents: [
    'unable to load root certificates: unable to parse bytes as PEM block',
    'certificate signed by unknown authority',
  ],
  fixes: 'safe',
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: { 'webhook.yaml': webhookExample({ bundle: '«Cg==»' }), 'server.yaml': serverExample() },
  },
  check(context, call) {
    const node = call.bundle?.node;
    if (!node || node.string === '') checkMissing(context, call);
    else if (pemIn(call.bundle)?.isBlank) checkPlaceholder(context, call, node);
  },
});

function checkPlaceholder(context: ResourceContext, call: Call, node: Node): void {
  const isCrd = context.resource.kind === 'CustomResourceDefinition';
  const isFilledLater = call.isInjected || mayPatchItself(context);
  const replace = isFilledLater ? undefined : replaceBundleFix(context, call);
  // A served certificate shows that a bundle is needed.
  const edits = isFilledLater || call.served.length === 0 ? remove(node) : undefined;
  const forCalls = isFilledLater ? 'Each apply breaks the calls until it is filled in again' : 'Every call fails';
  const outcome = isCrd ? 'The CRD is not Established with it, and is refused as an update' : forCalls;
  const message = `caBundle is a placeholder that holds no certificate. ${outcome} ("unable to load root certificates").`;
  context.report(node, message, {
    severity: isFilledLater && !isCrd ? 'info' : 'warning',
    uncertain: replace !== undefined && call.isUncertain,
    fix: replace ?? (isFilledLater ? safeFix : unsafeFix)('Remove the placeholder caBundle', edits),
  });
}

function checkMissing(context: ResourceContext, call: Call): void {
  const [served] = call.served;
  if (!served || !call.service || call.requested.length > 0 || call.isUncertain) return;
  if (call.isInjected || mayPatchItself(context)) return;
  const message =
    `There is no caBundle, so only public CAs are trusted, and none of them signed the certificate in ${served.secret.label} ` +
    '("certificate signed by unknown authority").';
  context.report(call.bundle?.node ?? call.config, message, {
    uncertain: true,
    related: servedPlaces(call),
    fix: replaceBundleFix(context, call),
  });
}
