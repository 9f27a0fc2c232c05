import type { Node } from '../../text/tree';
import type { Resource } from '../resource';
import type { Reference } from '../scope/scope';

/** A Service that the API server itself calls. */
export interface CalledService extends Reference {
  readonly namespace: string;
  /** The name. */
  readonly node: Node;
  /** The webhook, or the `spec`, that makes the call. */
  readonly caller: Node;
}

export const CALLING_KINDS = [
  'ValidatingWebhookConfiguration',
  'MutatingWebhookConfiguration',
  'CustomResourceDefinition',
  'APIService',
];

export function calledServicesOf({ root, kind }: Resource): CalledService[] {
  const spec = root.get('spec');
  if (kind === 'APIService') return called(spec, spec?.get('service'));
  if (kind !== 'CustomResourceDefinition')
    return root.select('webhooks[]').flatMap((webhook) => called(webhook, webhook.at('clientConfig', 'service')));
  const conversion = spec?.get('conversion');
  const config = conversion?.at('webhook', 'clientConfig') ?? conversion?.get('webhookClientConfig');
  return conversion?.get('strategy')?.string === 'Webhook' ? called(spec, config?.get('service')) : [];
}

function called(caller: Node | undefined, service: Node | undefined): CalledService[] {
  const node = service?.get('name');
  const [name, namespace] = [node?.string, service?.get('namespace')?.string];
  return caller && node && name && namespace ? [{ kind: 'Service', group: '', name, namespace, node, caller }] : [];
}
