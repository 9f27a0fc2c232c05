import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { isPublic } from '../../ansible/kubespray/catalog/release';
import { nearMiss } from '../../ansible/near-miss';
import { defineQuery } from '../../project/query';
import { quote } from '../../text/wording';
import { renameTo } from '../ansible/fixes';
import { kubesprayRule } from './kubespray-rule';
import { isReadByProject } from './removed-variable';

export const misspeltVariable = kubesprayRule({
  id: 'kubespray/misspelt-variable',
  severity: 'warning',
  summary: 'A variable is one slip away from a name that Kubespray reads.',
  why: 'Ansible takes any name, so the default silently applies. Names that differ more, and those that your own templates or playbooks read, are left alone.',
  fixes: 'unsafe',
  example: { files: { 'group_vars/k8s_cluster.yml': '«kube_netwrok_plugin»: cilium\n' } },
  judge(context) {
    const { db, release, assignments } = context;
    return assignments.map(({ name, field, variable }) => {
      const meant = variable || allKnownNames().has(name) ? undefined : db.get(meantByName, name);
      // A single word is too easily the project's own.
      if (meant === undefined || !(name + meant).includes('_')) return undefined;
      if (!isPublic(release.variables.get(meant)) || isReadByProject(context, name)) return undefined;
      const message = `${release.label} does not read ${quote(name)}. Did you mean ${meant}?`;
      return { at: field.key, message, fix: renameTo(field, meant) };
    });
  },
});

const meantByName = defineQuery('Kubespray variable near a name', (_db, name: string) =>
  nearMiss(name, allKnownNames()),
);
