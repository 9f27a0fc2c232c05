import { isInStatus, nameOf } from '../../schema/walk';
import { replaceValue } from '../../text/edits';
import { closest } from '../../text/similar';
import { listed, show } from '../../text/wording';
import { resourceRule, safeFix, unsafeFix } from '../rule';

export const enumValue = resourceRule({
  id: 'schema/enum-value',
  severity: 'error',
  summary: 'A field has a value that is not among its choices.',
  why: 'The API server refuses the object. Letter case matters.',
  prevents: ['Unsupported value', 'supported values'],
  fixes: 'safe',
  acceptsFragments: true,
  example: {
    files: {
      'service.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          ports:
            - port: 80
              protocol: «tcp»`,
    },
  },
  check({ sites, report }) {
    for (const site of sites) {
      const { node, schema } = site;
      const value = schema.enum && node.string;
      if (!value || schema.enum.includes(value) || isInStatus(site)) continue;
      const choices = schema.enum.map(String).filter(Boolean);
      const meant = closest(value, choices);
      const fix = meant?.toLowerCase() === value.toLowerCase() ? safeFix : unsafeFix;
      report(node, `Unsupported value: ${nameOf(site)} takes ${listed(choices, 'or')}, not ${show(node)}.`, {
        fix: meant === undefined ? undefined : fix(`Change to "${meant}"`, replaceValue(node, meant)),
      });
    }
  },
});
