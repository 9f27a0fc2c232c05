import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog/catalog';
import type { Release } from '../../ansible/kubespray/catalog/release';
import { always, conditionOf } from '../../ansible/kubespray/conditions';
import { onSomeHost } from '../../ansible/kubespray/host-view';
import { setValue } from '../../ansible/variables/edits';
import { sameData } from '../../project/query';
import { addField, combine } from '../../text/edit/edits';
import { isIni } from '../../text/ini/python';
import type { Field, Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { parseAddress } from '../../values/addresses';
import { unsafeFix, type Fix } from '../rule';
import { faultOf, kubesprayRule, type AssignedValue, type Fault, type KubesprayContext } from './kubespray-rule';

interface Form {
  readonly description: string;
  fits(node: Node): boolean;
}

/** Values that an assert tests by other means than a list. */
const FORMS: ReadonlyMap<string, Form> = new Map(
  Object.entries<Form>({
    ip: { description: "one of the host's own IP addresses", fits: ({ text }) => parseAddress(text) !== undefined },
    cluster_id: {
      description: 'an IPv4 address',
      fits: ({ text }) => parseAddress(text.split('/')[0]!)?.family === 4 || /^\d+$/.test(text),
    },
    cilium_cluster_id: {
      description: 'a number from 0 to 255',
      fits: ({ number }) => number !== undefined && number >= 0 && number <= 255,
    },
    calico_pool_name: {
      description: 'a name of 2 to 63 letters, digits, "-", "_" and "."',
      fits: ({ text }) => /^[\w.-]{2,63}$/.test(text),
    },
    kube_apiserver_enable_admission_plugins: {
      description: 'a list with one plugin in each item and no commas',
      fits: ({ items: [first] }) => first?.string?.includes(',') !== true,
    },
  }),
);

export const wrongValue = kubesprayRule({
  id: 'kubespray/wrong-value',
  severity: 'error',
  summary: 'A Kubespray variable has a value that the release does not take.',
  why: 'Kubespray asserts these values, some only deep into the play. Network plugins and cloud providers come and go between releases.',
  prevents: [
    'Stop if unsupported options selected',
    'The selected choice is not supported',
    'Check cloud_provider value',
  ],
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.29.0' },
    files: { 'group_vars/k8s_cluster.yml': 'kube_network_plugin: «weave»\n' },
  },
  judge: (context) => context.values.map((value) => unlistedFault(context, value) ?? formFault(context, value)),
});

function unlistedFault(context: KubesprayContext, assignment: AssignedValue): Fault | undefined {
  const { release } = context;
  const { name, node, value, variable } = assignment;
  const values = variable?.values;
  if (!values || values.includes(value as string)) return undefined;
  const takesNoProvider = name === 'cloud_provider' && values.includes('');
  if ((takesNoProvider && node.kind === 'scalar' && !value) || !isAssertReached(context, assignment)) return undefined;
  const words = values.map(String);
  const others = knownReleases().filter(({ variables }) => variables.get(name)?.values?.includes(value as string));
  const meant = others.length === 0 && node.string !== undefined ? closest(node.string, words) : undefined;
  const history = others.length > 0 ? ` That is a value of ${spanOf(others)}.` : '';
  const advice = takesNoProvider ? ' Use "external" and name the provider in external_cloud_provider.' : '';
  const shown = words.map((word) => word || 'nothing');
  const message = `${release.label} does not take ${show(node)} for ${name}, only ${listed(shown, 'or', 20)}.`;
  return faultOf(assignment, message + history + advice, {
    uncertain: conditionOf(name) === undefined,
    quotesRelease: knownReleases().some(({ variables }) => !sameData(variables.get(name)?.values, values)),
    fix: meant === undefined ? externalising(release, node) : unsafeFix(`Use ${quote(meant)}`, setValue(node, meant)),
  });
}

/** The external provider's own variables are left to the user. */
function externalising({ variables }: Release, node: Field): Fix | undefined {
  const hasExternal =
    node.name === 'cloud_provider' && variables.get('external_cloud_provider')?.values?.includes(node.text);
  if (!hasExternal || isIni(node) || node.parent!.field('external_cloud_provider')) return undefined;
  const edits = combine(setValue(node, 'external'), addField(node.parent!, 'external_cloud_provider', node.text, node));
  return unsafeFix(`Use the external provider ${node.text}`, edits);
}

function formFault(context: KubesprayContext, assignment: AssignedValue): Fault | undefined {
  const { name, node } = assignment;
  const form = FORMS.get(name);
  if (!form || form.fits(node) || !isAssertReached(context, assignment)) return undefined;
  const found = node.kind === 'scalar' ? `, not ${show(node)}` : '';
  return faultOf(assignment, `${name} must be ${form.description}${found}. ${context.release.label} asserts that.`);
}

/** Whether the definition wins on some host where the assert runs. */
function isAssertReached({ cluster, release }: KubesprayContext, { name, field, host }: Assignment): boolean {
  const runsOn = conditionOf(name) ?? always;
  return runsOn(host) || onSomeHost(cluster, release, (other) => runsOn(other) && other.get(name).field === field);
}
