import {
  isPublic,
  SHAPE_NAMES,
  type Release,
  type Shape,
  type Variable,
} from '../../ansible/kubespray/catalog/release';
import { assertsAreOn, conditionOf } from '../../ansible/kubespray/conditions';
import { setValue } from '../../ansible/variables/edits';
import { replaceValue } from '../../text/edit/edits';
import { isIni } from '../../text/ini/python';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { safeFix, unsafeFix, type Fix } from '../rule';
import { faultOf, kubesprayRule, type AssignedValue, type Fault } from './kubespray-rule';

const FALSE_WORD = /^(false|no|off|n)$/i;
const TRUE_WORD = /^(true|yes|on|y)$/i;
const PROXY_REPLACEMENT_WORDS: Record<string, boolean> = {
  strict: true,
  partial: false,
  probe: false,
  disabled: false,
};

export const wrongType = kubesprayRule({
  id: 'kubespray/wrong-type',
  severity: 'error',
  summary: 'A Kubespray variable has a shape or type that the release does not take.',
  why: [
    'A mapping where roles loop over a list fails in the middle of the play, or is written into a file as garbage. The string "false" counts as true.',
    'It is an error where Kubespray asserts the type, and a warning elsewhere, as the role that reads it may not run.',
  ].join(' '),
  prevents: [
    'Stop if known booleans are set as strings',
    'dict2items requires a dictionary',
    "has no attribute 'items'",
  ],
  fixes: 'safe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'group_vars/k8s_cluster.yml': `
        helm_enabled: «"false"»
        «node_labels»:
          - example.com/rack=a`,
    },
  },
  judge: ({ release, values }) =>
    values.map((value) => {
      const { name, variable } = value;
      if (!isPublic(variable) || name === 'kubeadm_patches' || variable.values) return undefined;
      return booleanFault(value, variable, release) ?? shapeFault(value, variable, release);
    }),
});

function booleanFault(assignment: AssignedValue, variable: Variable, release: Release): Fault | undefined {
  const { name, node, host } = assignment;
  const { shapes, isAssertedBoolean, takesWords } = variable;
  if (node.kind !== 'scalar' || node.type === 'boolean') return undefined;
  const meant = FALSE_WORD.test(node.text) ? false : TRUE_WORD.test(node.text) ? true : undefined;
  const found = node.type === 'string' ? `the string ${show(node)}` : show(node);
  const spelling = isIni(node) ? ' An INI inventory spells booleans True and False.' : '';
  const fix = meant === undefined ? undefined : safeFix(`Use the boolean ${meant}`, setValue(node, meant));
  if (isAssertedBoolean && (conditionOf(name) ?? assertsAreOn)(host)) {
    const message = `${release.label} asserts that ${name} is a boolean, and this is ${found} (Stop if known booleans are set as strings).`;
    return faultOf(assignment, message + spelling, { fix });
  }
  const isBoolean = typeof variable.default === 'boolean' || shapes?.join() === 'boolean';
  if (name === 'cilium_kube_proxy_replacement' && isBoolean && Object.hasOwn(PROXY_REPLACEMENT_WORDS, node.text)) {
    const value = PROXY_REPLACEMENT_WORDS[node.text]!;
    const message = `${release.label} passes ${name} on to Cilium as a boolean, so ${show(node)} must become ${value}.`;
    return faultOf(assignment, message, { severity: 'warning', fix: unsafeFix(`Use ${value}`, setValue(node, value)) });
  }
  const isLikelyBoolean = isBoolean || (!shapes && isIni(node) && meant === false);
  if (!isLikelyBoolean || takesWords || !node.string || meant === true) return undefined;
  const message = `${name} is a boolean, and ${found} counts as true in a condition.${spelling}`;
  return faultOf(assignment, message, { severity: 'warning', fix });
}

export function hasWrongShape(node: Node, { shapes, failsOnNull }: Variable): boolean {
  if (!shapes || shapes.includes(node.type as Shape)) return false;
  if (node.isNull) return failsOnNull === true;
  if (node.kind !== 'scalar') return node.children.length > 0;
  return Boolean(node.value) && shapes.every((shape) => shape === 'list' || shape === 'map');
}

function shapeFault(assignment: AssignedValue, variable: Variable, release: Release): Fault | undefined {
  const { name, node } = assignment;
  if (!hasWrongShape(node, variable)) return undefined;
  const shapes = variable.shapes!;
  const wanted = shapes.map((shape) => `a ${SHAPE_NAMES[shape]}`);
  const isBrokenLiteral = isIni(node) && /^[[{]/.test(node.text);
  const found = node.type === 'string' ? 'a string' : show(node);
  const advice = isBrokenLiteral ? ' An INI value must be a Python literal, with quoted strings, True and False.' : '';
  const message = `${release.label} takes ${name} as ${listed(wanted, 'or')}, not ${found}.${advice}`;
  return faultOf(assignment, message, { severity: 'warning', fix: reshaping(node, shapes) });
}

function reshaping(node: Node, shapes: readonly Shape[]): Fix | undefined {
  if (isIni(node) || shapes.length > 1) return undefined;
  if (node.isNull)
    return unsafeFix(`Use ${shapes[0] === 'list' ? '[]' : '{}'}`, replaceValue(node, shapes[0] === 'list' ? [] : {}));
  if (shapes[0] === 'list' && node.string !== undefined)
    return unsafeFix('Make it a list', replaceValue(node, node.string.split(/\s*,\s*/)));
  const entries = node.string?.split(/\s*,\s*/) ?? node.items.map((item) => item.string ?? '');
  const pairs = entries.map((entry) => /^([^=\s]+)=(.*)$/.exec(entry));
  if (shapes[0] !== 'map' || pairs.length === 0 || pairs.includes(null)) return undefined;
  const mapping = Object.fromEntries(pairs.map((pair) => [pair![1]!, pair![2]!]));
  return unsafeFix('Make it a mapping', replaceValue(node, mapping));
}
