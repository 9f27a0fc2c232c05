// Mutating webhooks run before the API server validates, and may fill in what a CRD requires.
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import type { ResourceContext } from '../rule';

/** Their webhooks write every field of their Go types back, and register their own rules when they start. */
const SELF_REGISTERING = /(^|\.)(tekton|knative)\.dev$/;

/** Only a note where the field may be filled in. */
export function aboutMissingField(context: ResourceContext, message: string): { message: string; severity?: 'info' } {
  return context.once(hasDefaultingWebhook)
    ? { message: `${message} The operator's webhook may fill it in.`, severity: 'info' }
    : { message };
}

/** Whether the operator's own webhook is called for the object. One that is called for every group is a policy engine's. */
function hasDefaultingWebhook({ resource, scope }: ResourceContext): boolean {
  const { group = '', kind = '' } = resource;
  if (SELF_REGISTERING.test(group)) return true;
  const stem = kind.toLowerCase().replace(/y$/, '');
  const isItsResource = ({ text }: Node) => text.startsWith('*') || /^(s|es|ies|ys)$/.test(text.replace(stem, ''));
  const covers = (rule: Node) =>
    rule.select('apiGroups[]').some(({ text }) => text === group) && rule.select('resources[]').some(isItsResource);
  const isForIt = (hook: Node) =>
    hook.get('rules') ? hook.select('rules[]').some(covers) : hook.get('name')?.text.endsWith(`.${group}`);
  const isCalled = ({ root }: Resource) => root.select('webhooks[]').some(isForIt);
  return scope.ofKind('MutatingWebhookConfiguration', isCalled).resources.length > 0;
}
