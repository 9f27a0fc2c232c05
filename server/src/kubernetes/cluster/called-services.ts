import { referencesOf, type Link } from '../references/references';
import type { Resource } from '../resource';

/** A Service that the API server itself calls. */
export type CalledService = Link & { readonly namespace: string };

export function calledServicesOf(caller: Resource): CalledService[] {
  const { kind, root } = caller;
  if (kind === 'CustomResourceDefinition' && root.at('spec', 'conversion', 'strategy')?.string !== 'Webhook') return [];
  return referencesOf(caller).filter((link): link is CalledService =>
    Boolean(link.row.isCalledOverTls && link.namespaceNode?.string),
  );
}
