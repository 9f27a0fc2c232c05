import { referencesOf, type Link } from '../references/references';
import type { Resource } from '../resource';

/** A Service that the API server itself calls. */
export type CalledService = Link & { readonly namespace: string };

export const CALLING_KINDS = [
  'ValidatingWebhookConfiguration',
  'MutatingWebhookConfiguration',
  'CustomResourceDefinition',
  'APIService',
];

export function calledServicesOf(caller: Resource): CalledService[] {
  const { kind = '', root } = caller;
  const isCalling =
    kind !== 'CustomResourceDefinition' || root.at('spec', 'conversion', 'strategy')?.string === 'Webhook';
  const links = CALLING_KINDS.includes(kind) && isCalling ? referencesOf(caller) : [];
  return links.filter((link): link is CalledService => link.kind === 'Service' && Boolean(link.namespaceNode?.string));
}
