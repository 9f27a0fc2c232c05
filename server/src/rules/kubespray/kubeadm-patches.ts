import { inlinedPatches, PATCH_TARGETS, PATCH_TYPES } from '../../ansible/kubespray/patches';
import { setValue } from '../../ansible/variables/edits';
import { replaceValue } from '../../text/edit/edits';
import { isIni } from '../../text/ini/python';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { safeFix, unsafeFix, type Fix } from '../rule';
import {
  faultOf,
  kubesprayRule,
  needsKeys,
  type AssignedValue,
  type Fault,
  type KubesprayContext,
} from './kubespray-rule';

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
  judge: (context) =>
    context.values.flatMap((value) => (value.name === 'kubeadm_patches' ? faultsOf(context, value) : [])),
});

function faultsOf(context: KubesprayContext, value: AssignedValue): (Fault | undefined)[] {
  const { node, host, variable, isSure } = value;
  if (!variable?.shapes || !(host.isIn('k8s_cluster') || host.isIn('kube_control_plane'))) return [];
  if (!variable.shapes.includes('list')) return [mappingFault(context, value)];
  if (node.kind === 'list') return node.items.flatMap(entryFaults).map((fault) => ({ ...fault, uncertain: !isSure }));
  const message = `${context.release.label} loops over kubeadm_patches, so it must be a list, not ${show(node)} (${LOOP_ERROR}).`;
  return [faultOf(value, message, { fix: migration(context, node) })];
}

/** Mappings are replaced and not merged, so each one needs all its keys. */
function mappingFault({ release }: KubesprayContext, value: AssignedValue): Fault | undefined {
  const { node } = value;
  const needed = node.get('enabled')?.boolean ? ['dest_dir', 'source_dir'] : ['enabled'];
  const missing = needed.find((key) => !node.field(key));
  if (missing === undefined) return undefined;
  const found = node.kind === 'list' ? 'The list form came with 2.27' : `This has no ${missing}`;
  const wanted = `${release.label} takes kubeadm_patches as a mapping of enabled, source_dir and dest_dir`;
  return faultOf(value, `${wanted}. ${found} (has no attribute '${missing}').`);
}

function migration({ db, inventory }: KubesprayContext, node: Node): Fix | undefined {
  const isEmpty = node.isNull || (node.kind === 'map' && node.fields.length === 0);
  if (isEmpty || node.get('enabled')?.boolean === false)
    return safeFix('Replace the disabled mapping with []', setValue(node, []));
  if (isIni(node)) return undefined;
  if (node.get('target') && node.get('patch'))
    return unsafeFix('Make it the one entry of a list', replaceValue(node, [node]));
  const patches = node.get('enabled')?.boolean && inlinedPatches(db, inventory.folder, node.get('source_dir'));
  return patches ? safeFix('Inline the patch files as a list', replaceValue(node, patches)) : undefined;
}

function entryFaults(item: Node): Fault[] {
  if (item.isUnknown) return [];
  const missing = ['target', 'patch'].filter((key) => !item.get(key));
  if (missing.length > 0) return [{ at: item, message: `An entry of kubeadm_patches ${needsKeys(missing)}.` }];
  const [target, type] = [item.get('target')!, item.get('type')];
  const faults: Fault[] = [];
  // The target only starts the name of a file, so kubeadm takes what follows it for a suffix.
  if (target.string !== undefined && !PATCH_TARGETS.some((known) => target.text.startsWith(known))) {
    const message = `kubeadm has no patch target ${show(target)}, only ${listed(PATCH_TARGETS)}.`;
    faults.push({ at: target, message, severity: 'warning' });
  }
  if (type?.string !== undefined && !PATCH_TYPES.includes(type.string)) {
    const message = `The type of a patch is ${listed(PATCH_TYPES, 'or')}, not ${show(type)} (unknown patch type).`;
    faults.push({ at: type, message });
  }
  return faults;
}
