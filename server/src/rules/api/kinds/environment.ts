// Environment variables and the downward API.
import * as forms from '../../../kubernetes/api/names';
import { UNIT } from '../../../values/quantity';
import { show } from '../../../text/wording';
import {
  all,
  amountOf,
  anyCase,
  atLeastOne,
  atMostOne,
  before,
  configKey,
  dnsSubdomain,
  exactlyOne,
  fileMode,
  gated,
  lostWithoutGate,
  named,
  oneOf,
  prefixOf,
  projectedPath,
  requireChoice,
  required,
  siteAt,
  type Constraint,
  type TypeTable,
} from '../constraints';

const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const FOR_VARIABLES = [
  ...IDENTITY,
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
];
const FOR_FILES = [...IDENTITY, 'metadata.labels', 'metadata.annotations'];
const VALUE_SOURCES = ['fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef'];
const SUBSCRIPTED = /^metadata\.(labels|annotations)\['(.*)'\]$/s;
const CONTAINER_RESOURCES = ['limits', 'requests'].flatMap((bound) =>
  ['cpu', 'memory', 'ephemeral-storage'].map((name) => `${bound}.${name}`),
);

const variableName = all(
  named({
    title: 'an environment variable name',
    fault: (name) =>
      /^[ -<>-~]+$/.test(name) ? undefined : 'it must consist of printable ASCII characters other than "="',
  }),
  before(
    '1.32',
    named({
      title: 'a valid environment variable name',
      fault: (name) =>
        /^(?!\d|\.$|\.\.)[\w.-]+$/.test(name)
          ? undefined
          : 'it must consist of letters, digits, "_", "-" and ".", and not start with a digit',
    }),
  ),
);

function fieldPathAmong(paths: readonly string[], alias?: string): Constraint {
  const choices = [...paths, "metadata.labels['KEY']", "metadata.annotations['KEY']"];
  return (site, validator) => {
    const path = site.node.string ?? '';
    if (path === alias) return;
    const [, map, key] = SUBSCRIPTED.exec(path) ?? [];
    if (key === undefined) return requireChoice(site, choices, validator);
    const fault = (map === 'labels' ? forms.qualifiedName : anyCase(forms.qualifiedName)).fault(key);
    if (fault) {
      validator.refuse('name', site, 'the key in "fieldPath" must be a qualified name', {
        found: `but that of ${show(site.node)} is not: ${fault}`,
      });
    }
  };
}

const containerResource: Constraint = (site, validator) => {
  if (!/^(limits|requests)\.hugepages-/.test(site.node.text)) requireChoice(site, CONTAINER_RESOURCES, validator);
};

/** The server compares the divisor's canonical spelling, so 1024 is not 1Ki. */
const divisorIsAUnit: Constraint = (selector, validator) => {
  const [divisor, resource] = [siteAt(selector, 'divisor'), selector.node.get('resource')?.string];
  const amount = amountOf(divisor?.node);
  if (!divisor || !amount || !resource || !/^(limits|requests)\./.test(resource)) return;
  const isCpu = resource.endsWith('.cpu');
  const spelling = divisor.node.string ?? '';
  const base = spelling.endsWith('i') ? 1024n : 1000n;
  const units = isCpu ? [UNIT / 1000n] : [1n, 2n, 3n, 4n, 5n, 6n].map((power) => UNIT * base ** power);
  if (amount === UNIT || (units.includes(amount) && !/\d[eE][-+]?\d/.test(spelling))) return;
  validator.refuse(
    'resources',
    divisor,
    `"divisor" must be ${isCpu ? '1m or 1' : 'one unit, such as 1, 1k, 1M or 1Mi'}`,
    {
      found: `not ${show(divisor.node)}`,
    },
  );
};

const sourceName = [required, named(prefixOf(forms.dnsSubdomain))];
const keySelector = { name: [required, dnsSubdomain], key: configKey };

export const environmentTypes: TypeTable = {
  'core.v1.EnvVar': [{ name: variableName }, atMostOne('value', 'valueFrom')],
  'core.v1.EnvVarSource': [
    atLeastOne(...VALUE_SOURCES, 'fileKeyRef'),
    atMostOne(...VALUE_SOURCES),
    { fieldRef: { fieldPath: fieldPathAmong(FOR_VARIABLES, 'spec.host') } },
    { fileKeyRef: [gated, lostWithoutGate('EnvFiles', '1.35', VALUE_SOURCES)] },
  ],
  'core.v1.EnvFromSource': [{ prefix: variableName }, exactlyOne('configMapRef', 'secretRef')],
  'core.v1.ConfigMapEnvSource': { name: sourceName },
  'core.v1.SecretEnvSource': { name: sourceName },
  'core.v1.ConfigMapKeySelector': keySelector,
  'core.v1.SecretKeySelector': keySelector,
  'core.v1.ObjectFieldSelector': { apiVersion: oneOf('v1') },
  'core.v1.ResourceFieldSelector': [{ resource: containerResource }, divisorIsAUnit],
  'core.v1.DownwardAPIVolumeFile': [
    {
      path: projectedPath,
      mode: fileMode,
      fieldRef: { fieldPath: fieldPathAmong(FOR_FILES) },
      resourceFieldRef: { containerName: required },
    },
    exactlyOne('fieldRef', 'resourceFieldRef'),
  ],
};
