import { addField, combine, remove } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';

/** Lists of an Ingress whose entries pair hosts with something for them. Either half alone is valid. */
const PAIRS = [
  {
    list: 'tls',
    hosts: 'hosts',
    rest: 'secretName',
    effect: 'has no Secret, for which ingress-nginx serves its default certificate',
  },
  { list: 'rules', hosts: 'host', rest: 'http', effect: 'has no paths of its own, and these serve every host' },
];

export const splitEntry = resourceRule({
  id: 'reference/split-entry',
  severity: 'warning',
  summary: "A stray dash parts an Ingress's hosts from their Secret or their paths.",
  why: 'Each half is a valid entry by itself, so the API server accepts them. The hosts then have no certificate or no paths.',
  fixes: 'unsafe',
  kinds: ['Ingress'],
  example: {
    files: {
      'ingress.yaml': `
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: wiki
        spec:
          tls:
            - hosts: [wiki.example.com]
            - «secretName»: wiki-tls
          defaultBackend:
            service: {name: wiki, port: {number: 80}}`,
    },
  },
  check({ resource, report }) {
    for (const { list, hosts, rest, effect } of PAIRS) {
      // Traefik serves every certificate that it is given, whatever hosts stand beside it.
      if (list === 'tls' && resource.root.at('spec', 'ingressClassName')?.text.includes('traefik')) continue;
      const entries = resource.root.select(`spec.${list}[]`);
      const alone = (entry: Node | undefined, field: string) =>
        entry?.fields.length === 1 ? entry.get(field) : undefined;
      for (const [index, entry] of entries.entries()) {
        const stray = alone(entry, rest);
        const partner = [entries[index - 1], entries[index + 1]].find((other) => alone(other, hosts));
        const host = partner?.get(hosts);
        if (!stray || !partner || !host) continue;
        const message = `The dash before "${rest}" starts a new entry, so ${show(host.items[0] ?? host)} ${effect}.`;
        const edits = combine(addField(partner, rest, stray.toJSON() as Data), remove(entry));
        report(stray.key, message, {
          related: [{ at: host.key, message: 'The other half' }],
          fix: unsafeFix('Join the two entries', edits),
        });
      }
    }
  },
});
