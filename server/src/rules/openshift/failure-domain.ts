import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { changeTo, type ReportFn } from '../rule';
import { installConfigExample } from '../shared/examples';
import { formOf, reportForms } from '../shared/value-forms';
import { installConfigRule, platformOf, zonesOf } from './install-config';

const TOPOLOGY = {
  computeCluster: formOf('a full path such as /DATACENTER/host/CLUSTER', /^\/.*\/host\//),
  datastore: formOf('a full path such as /DATACENTER/datastore/NAME', /^\/.*\/datastore\//),
};

export const failureDomain = installConfigRule({
  id: 'openshift/failure-domain',
  severity: 'error',
  summary:
    'A vSphere failure domain names a vCenter that is not listed or lacks a full path, or a pool names no failure domain.',
  why: "The installer refuses the file. A pool's `zones` are the names of failure domains, not their `zone` tags.",
  prevents: [
    'server does not exist in vcenters',
    'zone not defined in failureDomains',
    'full path of compute cluster must be provided',
  ],
  fixes: 'unsafe',
  example: installConfigExample(`
    platform:
      vsphere:
        vcenters:
          - server: vcenter.example.com
        failureDomains:
          - name: east
            server: «vcentre.example.com»`),
  check(root, { report }) {
    const platform = platformOf(root);
    if (platform?.name !== 'vsphere') return;
    reportUndefined(platform.select('failureDomains[].server'), platform.get('vcenters'), 'server', report);
    reportUndefined(zonesOf(root, platform), platform.get('failureDomains'), 'name', report);
    // With the older flat settings, the installer completes the paths itself.
    if (platform.get('vCenter')) return;
    for (const topology of platform.select('failureDomains[].topology'))
      reportForms(topology, TOPOLOGY, report, { uncertain: true });
  },
});

/** Reports the references that are the `key` of no entry of the list. */
function reportUndefined(references: readonly Node[], list: Node | undefined, key: string, report: ReportFn): void {
  const known = list?.items.map((entry) => entry.get(key)?.string) ?? [];
  if (!list || known.length === 0 || !known.every((name) => name !== undefined)) return;
  for (const reference of references.filter(({ string }) => string && !known.includes(string))) {
    const meant = known.length === 1 ? known[0] : closest(reference.text, known);
    report(reference, `${show(reference)} is not defined in ${list.name}, which has ${listed(known.map(quote))}.`, {
      related: [{ at: list.key, message: `The ${list.name}` }],
      fix: changeTo(reference, meant),
    });
  }
}
