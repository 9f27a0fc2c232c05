import { isIni, setValue } from '../../ansible/variables/edits';
import type { Assignment } from '../../ansible/kubespray/assignments';
import { inlinedPatches, PATCH_TARGETS, PATCH_TYPES } from '../../ansible/kubespray/patches';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { safeFix, unsafeFix, type Fix } from '../rule';
import { faultOf, kubesprayRule, type Fault, type KubesprayContext } from './kubespray-rule';

const LOOP_ERROR = "Invalid data passed to 'loop', it requires a list";

export const kubeadmPatches = kubesprayRule({
  id: 'kubespray/kubeadm-patches',
  severity: 'error',
  summary: '`kubeadm_patches` has the form of another Kubespray release.',
  why: [
    'Up to 2.26 it is a mapping that points at a folder of patch files. From 2.27 it is a list of the patches themselves, and even a disabled mapping,',
    'as every older sample inventory has, fails in the middle of the play. The fix turns a disabled mapping into `[]`, and inlines the files of an enabled one.',
  ].join(' '),
  prevents: [LOOP_ERROR, "'list object' has no attribute 'enabled'"],
  fixes: 'safe',
  example: {
    settings: { kubesprayVersion: '2.27.0' },
    files: {
      'group_vars/k8s_cluster/k8s-cluster.yml': `
        «kubeadm_patches»:
          enabled: false
          source_dir: "{{ inventory_dir }}/patches"
          dest_dir: "{{ kube_config_dir }}/patches"`,
    },
  },
  judge(context) {
    const { release, assignments } = context;
    const shapes = release.variables.get('kubeadm_patches')?.shapes;
    if (!shapes) return [];
    return assignments.flatMap((assignment) => {
      const { name, node, host } = assignment;
      if (
        name !== 'kubeadm_patches' ||
        !node ||
        node.isUnknown ||
        !(host.isIn('k8s_cluster') || host.isIn('kube_control_plane'))
      )
        return [];
      if (!shapes.includes('list')) return [mappingFault(context, assignment, node)];
      if (node.kind === 'list')
        return node.items.flatMap((item) =>
          entryFaults(item).map((fault) => ({ ...fault, uncertain: !assignment.isSure })),
        );
      const message = `${release.label} loops over kubeadm_patches, so it must be a list, not ${show(node)} (${LOOP_ERROR}).`;
      return [faultOf(assignment, message, { fix: migration(context, node) })];
    });
  },
});

/** Mappings are replaced and not merged, so each one needs all its keys. */
function mappingFault({ release }: KubesprayContext, assignment: Assignment, node: Node): Fault | undefined {
  const missing = (node.get('enabled')?.boolean ? ['dest_dir', 'source_dir'] : ['enabled']).find(
    (key) => !node.field(key),
  );
  if (missing === undefined) return undefined;
  const found = node.kind === 'list' ? 'The list form came with 2.27' : `This has no ${missing}`;
  return faultOf(
    assignment,
    `${release.label} takes kubeadm_patches as a mapping of enabled, source_dir and dest_dir. ${found} (has no attribute '${missing}').`,
  );
}

function migration({ db, inventory }: KubesprayContext, node: Node): Fix | undefined {
  const isEmpty = node.isNull || (node.kind === 'map' && node.fields.length === 0);
  if (isEmpty || node.get('enabled')?.boolean === false)
    return safeFix('Replace the disabled mapping with []', setValue(node, []));
  if (isIni(node)) return undefined;
  if (node.get('target') && node.get('patch'))
    return unsafeFix('Make it the one entry of a list', replaceValue(node, [node]));
  const patches = node.get('enabled')?.boolean
    ? inlinedPatches(db, inventory.folder, node.get('source_dir'))
    : undefined;
  return patches && safeFix('Inline the patch files as a list', replaceValue(node, patches));
}

function entryFaults(item: Node): Fault[] {
  if (item.isUnknown) return [];
  const missing = ['target', 'patch'].filter((key) => !item.get(key));
  if (missing.length > 0)
    return [
      { at: item, message: `An entry of kubeadm_patches needs ${listed(missing)} (has no attribute '${missing[0]}').` },
    ];
  const [target, type] = [item.get('target')!, item.get('type')];
  const faults: Fault[] = [];
  // The target only starts the name of a file, so kubeadm takes what follows it for a suffix.
  if (target.string !== undefined && !PATCH_TARGETS.some((known) => target.text.startsWith(known))) {
    faults.push({
      at: target,
      severity: 'warning',
      message: `kubeadm has no patch target ${show(target)}, only ${listed(PATCH_TARGETS)}.`,
    });
  }
  if (type?.string !== undefined && !PATCH_TYPES.includes(type.string)) {
    faults.push({
      at: type,
      message: `The type of a patch is ${listed(PATCH_TYPES, 'or')}, not ${show(type)} (unknown patch type).`,
    });
  }
  return faults;
}
