import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { pemIn } from '../../pki/value';
import { remove } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { resourceRule, safeFix, unsafeFix, type Fix, type ResourceContext } from '../rule';
import { replaceBundleFix } from './bundle-fixes';
import { callsOf, servedPlaces, type Call } from './calls';
import { mayPatchItself } from './writers';
import { serverExample, WEBHOOK_CERTIFICATES, webhookExample } from './examples';

const REMOVE = 'Remove the placeholder caBundle';

export const caBundleEmpty = resourceRule({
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
  kinds: TLS_CLIENT_KINDS,
  example: {
    certificates: WEBHOOK_CERTIFICATES,
    files: { 'webhook.yaml': webhookExample({ bundle: '«Cg==»' }), 'server.yaml': serverExample() },
  },
  check(context) {
    for (const call of context.once(callsOf)) {
      const node = call.bundle?.node;
      if (!node || node.string === '') checkMissing(context, call);
      else if (pemIn(call.bundle)?.isBlank) checkPlaceholder(context, call);
    }
  },
});

function checkPlaceholder(context: ResourceContext, call: Call): void {
  const { node } = call.bundle!;
  const isCrd = context.resource.kind === 'CustomResourceDefinition';
  const isFilledLater = call.isInjected || mayPatchItself(context);
  const replace = isFilledLater ? undefined : replaceBundleFix(context, call);
  const outcome = isCrd
    ? 'The CRD is not Established with it, and is refused as an update'
    : outcomeForCalls(isFilledLater);
  context.report(
    node,
    `caBundle is a placeholder that holds no certificate. ${outcome} ("unable to load root certificates").`,
    {
      severity: isFilledLater && !isCrd ? 'info' : 'warning',
      uncertain: replace !== undefined && call.isUncertain,
      fix: replace ?? removalFix(node, call, isFilledLater),
    },
  );
}

function outcomeForCalls(isFilledLater: boolean): string {
  return isFilledLater ? 'Each apply breaks the calls until it is filled in again' : 'Every call fails';
}

/** Not where the served certificate shows that a bundle is needed. */
function removalFix(bundle: Node, { served }: Call, isFilledLater: boolean): Fix | undefined {
  if (isFilledLater) return safeFix(REMOVE, remove(bundle));
  return served.length === 0 ? unsafeFix(REMOVE, remove(bundle)) : undefined;
}

function checkMissing(context: ResourceContext, call: Call): void {
  const [served] = call.served;
  if (
    !served ||
    !call.service ||
    call.requested.length > 0 ||
    call.isInjected ||
    call.isUncertain ||
    mayPatchItself(context)
  )
    return;
  const message =
    `There is no caBundle, so only public CAs are trusted, and none of them signed the certificate in ${served.secret.label} ` +
    '("certificate signed by unknown authority").';
  context.report(call.bundle?.node ?? call.config, message, {
    uncertain: true,
    related: servedPlaces(call),
    fix: replaceBundleFix(context, call),
  });
}
