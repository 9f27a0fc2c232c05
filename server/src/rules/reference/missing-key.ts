import type { Link } from '../../kubernetes/references/references';
import { keyedTargetsOf } from '../../kubernetes/references/target-keys';
import { show } from '../../text/wording';
import { changeTo, resourceRule } from '../rule';
import { closestFileName } from './likeness';
import { adviceOn, onlyChoice, resolvedLinks, titleOfTarget } from './links';

export const missingKey = resourceRule({
  id: 'reference/missing-key',
  severity: 'warning',
  summary: 'A pod or an operator reads a key that its ConfigMap or Secret does not have.',
  why: 'The API server accepts the pod, and then its container cannot start. Add the key, or mark the reference `optional: true`. The keys of a Secret that SOPS encrypts are known, and so are those that an ExternalSecret, SealedSecret or Certificate lists in full.',
  prevents: [
    "couldn't find key",
    'CreateContainerConfigError',
    'references non-existent config key',
    'references non-existent secret key',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'settings.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: web
        data:
          log.level: info`,
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: nginx:1.29
              env:
                - name: LOG_LEVEL
                  valueFrom:
                    configMapKeyRef:
                      name: web
                      key: «log_level»`,
    },
  },
  check(context) {
    for (const { link, match } of context.once(resolvedLinks)) {
      const targets = link.keys.length > 0 && !link.optional ? keyedTargetsOf(match, link) : [];
      const [first] = targets;
      if (!first) continue;
      for (const key of link.keys) {
        const name = key.string;
        if (!name || targets.some(({ keys }) => keys.includes(name))) continue;
        const known = first.keys.filter((other) => targets.every(({ keys }) => keys.includes(other)));
        const meant = closestFileName(name, known);
        const fault = `${titleOfTarget(first.resource, link)} has no key ${show(key)}`;
        context.report(key, `${fault}, so ${effectOf(link)}.${adviceOn(context, meant, 'It has', known)}`, {
          uncertain: match.isDistant,
          related: targets.map(({ resource: { location, kind } }) => ({
            at: location,
            message: `The ${kind} that lacks it`,
          })),
          fix: changeTo(key, meant ?? onlyChoice(known)),
        });
      }
    }
  },
});

function effectOf({ row: { use, effect = '' }, kind }: Link): string {
  if (use === 'env') return "the pod cannot start (couldn't find key)";
  return use === 'volume'
    ? `the pod cannot start (references non-existent ${kind === 'Secret' ? 'secret' : 'config'} key)`
    : effect;
}
