import { restructure } from '../../../text/edit/restructure';
import type { Resource } from '../../../kubernetes/resource';
import { byHand, type Migration } from './migration';

/** What v1beta1 assumed and v1 does not. `sideEffects` was `Unknown`, which v1 refuses. */
const OLD_DEFAULTS = {
  admissionReviewVersions: ['v1beta1'],
  sideEffects: 'None',
  failurePolicy: 'Ignore',
  matchPolicy: 'Exact',
  timeoutSeconds: 30,
};

export function migrateWebhooks({ root }: Resource): Migration {
  const webhooks = root.select('webhooks[]');
  if (webhooks.some((webhook) => /^(Some|Unknown)$/.test(webhook.get('sideEffects')?.text ?? ''))) {
    return byHand('Its sideEffects must be None or NoneOnDryRun.');
  }
  if (new Set(webhooks.map((webhook) => webhook.get('name')?.text)).size < webhooks.length) {
    return byHand('Each of its webhooks needs a name of its own.');
  }
  return {
    edits: webhooks.map((webhook) => {
      const unset = Object.entries(OLD_DEFAULTS).filter(([name]) => !webhook.field(name));
      return restructure(webhook, { moves: {}, additions: Object.fromEntries(unset) });
    }),
    caveat: webhooks.some((webhook) => !webhook.get('sideEffects'))
      ? 'It must declare its sideEffects; None is a guess.'
      : undefined,
  };
}
