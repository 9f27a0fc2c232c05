import { dataKey, dataKeysOf, mayGainKeys } from '../../kubernetes/data/keys';
import { replaceValue } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';
import { closestFileName } from './likeness';
import { choices, resolvedLinks, titleOf } from './links';

export const missingKey = resourceRule({
  id: 'reference/missing-key',
  severity: 'warning',
  summary: 'A pod reads a key that its ConfigMap or Secret does not have.',
  why: 'The API server accepts the pod, and then its container cannot start. Add the key, or mark the reference `optional: true`.',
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
      const targets = match.resources;
      const [target] = targets;
      if (!target || link.optional) continue;
      for (const key of link.keys) {
        const name = key.string;
        if (!name || targets.some((other) => dataKey(other, name) !== undefined || mayGainKeys(other))) continue;
        const known = dataKeysOf(target)
          .map((entry) => entry.name)
          .filter((other) => targets.every((tie) => dataKey(tie, other)));
        const meant = closestFileName(name, known);
        const advice = meant ? ` Did you mean ${quote(meant)}?` : choices(context, 'It has', known.map(quote));
        const failure =
          link.row.use === 'env'
            ? "couldn't find key"
            : `references non-existent ${link.kind === 'Secret' ? 'secret' : 'config'} key`;
        const guess = meant ?? (known.length === 1 ? known[0] : undefined);
        context.report(
          key,
          `${titleOf(target)} has no key ${show(key)}, so the pod cannot start (${failure}).${advice}`,
          {
            uncertain: match.isDistant,
            related: targets.map((other) => ({ at: other.location, message: `The ${link.kind} that lacks it` })),
            fix: guess === undefined ? undefined : unsafeFix(`Change to ${quote(guess)}`, replaceValue(key, guess)),
          },
        );
      }
    }
  },
});
