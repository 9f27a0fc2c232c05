import { renameVariable } from '../../ansible/variables/edits';
import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { isPublic } from '../../ansible/kubespray/catalog/release';
import { nearMiss } from '../../ansible/near-miss';
import { defineQuery } from '../../project/query';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { kubesprayRule } from './kubespray-rule';
import { isOwners } from './removed-variable';

export const misspeltVariable = kubesprayRule({
  id: 'kubespray/misspelt-variable',
  severity: 'warning',
  summary: 'A variable is one slip away from a name that Kubespray reads.',
  why: "Ansible takes any name, so the default silently applies. Names that differ more, and those that the owner's own templates or playbooks read, are left alone.",
  fixes: 'unsafe',
  example: { files: { 'group_vars/k8s_cluster.yml': '«kube_netwrok_plugin»: cilium\n' } },
  judge(context) {
    const { db, release, assignments } = context;
    return assignments.map(({ name, field }) => {
      if (release.variables.has(name) || allKnownNames().has(name)) return undefined;
      const meant = db.get(meantByName, name);
      // A single word is too easily the owner's own.
      if (
        meant === undefined ||
        !(name + meant).includes('_') ||
        !isPublic(release.variables.get(meant)) ||
        isOwners(context, name)
      )
        return undefined;
      return {
        at: field.key,
        message: `${release.label} does not read ${quote(name)}. Did you mean ${meant}?`,
        fix: unsafeFix(`Rename it to ${meant}`, renameVariable(field, meant)),
      };
    });
  },
});

const meantByName = defineQuery('Kubespray variable near a name', (_db, name: string) =>
  nearMiss(name, allKnownNames()),
);
