// Webhooks, admission policies and APIServices. CEL expressions are compiled elsewhere.
import { isIdentifier } from '../../../kubernetes/cel/syntax';
import * as forms from '../../../kubernetes/api/names';
import { nameOf } from '../../../schema/walk';
import { quote, show } from '../../../text/wording';
import {
  atLeastOne,
  between,
  dns1035Label,
  dnsSubdomain,
  each,
  exactlyOne,
  fieldValue,
  forbidden,
  isNot,
  kindName,
  lacks,
  matching,
  maxItems,
  maxLength,
  membersOf,
  must,
  notBeside,
  notBlank,
  notEmpty,
  notEmptyIfSet,
  notTogether,
  oneOf,
  pathSegment,
  portNumber,
  qualifiedName,
  required,
  siteAt,
  standsAlone,
  unique,
  uniqueBy,
  unlessZero,
  webhookName,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';

const REVIEW_VERSIONS = ['v1', 'v1beta1'];

export const knowsAReviewVersion: Constraint = (site, validator) => {
  const { items, holdsUnknown } = site.node;
  if (items.length === 0 || holdsUnknown || items.some(({ text }) => REVIEW_VERSIONS.includes(text))) return;
  validator.refuse('choice', site, `${nameOf(site)} must include at least one of v1 and v1beta1`);
};

const webhookUrl = [
  must('be an https:// URL', (url) => /^https:\/\//i.test(url), {
    mend: (url) => `https://${url.replace(/^http:\/\//, '')}`,
  }),
  matching(
    /^[^/]*\/\/([^/?#]*@)?(\[[^\]]+\]|(?=[^/?#])[^/?#:@\s\\^`{|}]*)(:\d*)?([/?#]|$)/,
    'have a valid host and port',
  ),
  matching(/^[^/]*\/\/[^/?#@]*([/?#]|$)/, 'not have user information'),
  matching(/^[^?#]*\??#?$/, 'not have query parameters or a fragment'),
  must('be a valid URL', (url) => !/%(?![\da-f]{2})|\p{Cc}/iu.test(url)),
];

const segmentsOf = (path: string) => path.slice(1).replace(/\/$/, '').split('/');
const servicePath = must(
  'start with "/" and have a lowercase RFC 1123 subdomain in each segment',
  (path) =>
    path === '/' ||
    (path.startsWith('/') && segmentsOf(path).every((segment) => forms.hasForm(segment, forms.dnsSubdomain))),
  { mend: (path) => `/${path}` },
);

export const clientConfig: Spec = [exactlyOne('service', 'url'), { url: [notEmptyIfSet, webhookUrl] }];
export const serviceReference: Spec = { port: portNumber, path: servicePath };

/** The server finds an item that a wildcard covers only if the wildcard comes first, but for `*`, which it looks for last. */
const wildcardsDoNotOverlap: Constraint = (list, validator) => {
  const resources = membersOf(list);
  const earlier = new Set<string>();
  for (const site of resources) {
    const [resource, ...rest] = site.node.string?.split('/') ?? [];
    const wildcard =
      rest.length === 0 ? undefined : [`${resource}/*`, `*/${rest.join('/')}`].find((pattern) => earlier.has(pattern));
    if (wildcard)
      validator.refuse('conflict', site, `if ${quote(wildcard)} is present, ${show(site.node)} must not be`);
    earlier.add(site.node.text);
  }
  const last = resources.findLast(({ node }) => node.text !== '' && !node.text.includes('/'));
  if (last?.node.string && last.node.string !== '*' && earlier.has('*')) {
    validator.refuse('conflict', last, 'if "*" is present, other resources need a subresource');
  }
};

const rule: Spec = {
  operations: [required, each(oneOf('CREATE', 'UPDATE', 'DELETE', 'CONNECT', '*')), standsAlone('*')],
  apiGroups: [required, standsAlone('*')],
  apiVersions: [required, standsAlone('*'), each(notEmpty)],
  resources: [required, standsAlone('*/*'), each(notEmpty), wildcardsDoNotOverlap],
  scope: [notEmptyIfSet, oneOf('Cluster', 'Namespaced', '*')],
};

const matchConditions = [maxItems(64), uniqueBy('name')];

const webhook: Spec = {
  name: webhookName,
  admissionReviewVersions: [unique, each(dns1035Label), knowsAReviewVersion],
  failurePolicy: notEmptyIfSet,
  matchPolicy: notEmptyIfSet,
  matchConditions,
  reinvocationPolicy: [notEmptyIfSet, oneOf('Never', 'IfNeeded')],
  sideEffects: oneOf('None', 'NoneOnDryRun'),
  timeoutSeconds: between(1, 30),
};

const groupVersion = must('be a version such as v1, with or without a group', (text) => {
  const [version = '', group, ...more] = text.split('/').reverse();
  return more.length === 0 && !forms.dns1035Label.fault(version) && (!group || !forms.dnsSubdomain.fault(group));
});

const namedAfterItsVersion: Constraint = (service, validator) => {
  const [name, spec] = [siteAt(service, 'metadata', 'name'), service.node.get('spec')];
  const [version, group] = [fieldValue(spec, 'version'), fieldValue(spec, 'group')];
  if (!name?.node.string || !version || group === undefined || name.node.string === `${version}.${group}`) return;
  const wanted = quote(`${version}.${group}`);
  validator.refuse('conflict', name, `the name must be spec.version+"."+spec.group, which is ${wanted}`);
};

export const admissionTypes: TypeTable = {
  'admissionregistration.v1.ValidatingWebhookConfiguration': { webhooks: uniqueBy('name') },
  'admissionregistration.v1.MutatingWebhookConfiguration': { webhooks: uniqueBy('name') },
  'admissionregistration.v1.ValidatingWebhook': webhook,
  'admissionregistration.v1.MutatingWebhook': webhook,
  'admissionregistration.v1.WebhookClientConfig': clientConfig,
  'admissionregistration.v1.ServiceReference': serviceReference,
  'admissionregistration.v1.RuleWithOperations': rule,
  'admissionregistration.v1.NamedRuleWithOperations': [rule, { resourceNames: [unique, each(pathSegment)] }],
  'admissionregistration.v1.MatchCondition': { name: qualifiedName, expression: notBlank },
  'admissionregistration.v1.MatchResources': { matchPolicy: notEmptyIfSet },
  'admissionregistration.v1.ValidatingAdmissionPolicy': { spec: required },
  'admissionregistration.v1.ValidatingAdmissionPolicySpec': [
    {
      failurePolicy: notEmptyIfSet,
      matchConditions,
      matchConstraints: [required, { resourceRules: required }],
      auditAnnotations: [maxItems(20), uniqueBy('key')],
    },
    atLeastOne('validations', 'auditAnnotations'),
  ],
  'admissionregistration.v1.ParamKind': {
    apiVersion: [required, groupVersion],
    kind: [required, kindName],
  },
  'admissionregistration.v1.Validation': {
    expression: notBlank,
    message: [notBlank, must('not contain line breaks', (message) => !/[\r\n]/.test(message.trim()))],
    messageExpression: notBlank,
    reason: [notEmptyIfSet, oneOf('Forbidden', 'Invalid', 'RequestEntityTooLarge')],
  },
  'admissionregistration.v1.Variable': {
    name: must('be a valid CEL identifier', isIdentifier, { kind: 'name' }),
    expression: notBlank,
  },
  'admissionregistration.v1.AuditAnnotation': {
    key: [qualifiedName, matching(/^[^/]*$/, 'not contain "/"')],
    valueExpression: [notBlank, maxLength(5 * 1024)],
  },
  'admissionregistration.v1.ValidatingAdmissionPolicyBinding': { spec: required },
  'admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec': {
    policyName: [required, dnsSubdomain],
    validationActions: [required, unique, each(oneOf('Deny', 'Warn', 'Audit')), notTogether('Deny', 'Warn')],
  },
  'admissionregistration.v1.ParamRef': [
    exactlyOne('name', 'selector'),
    { name: pathSegment, parameterNotFoundAction: [required, oneOf('Allow', 'Deny')] },
  ],
  'apiregistration.v1.APIService': [{ spec: required }, namedAfterItsVersion],
  'apiregistration.v1.APIServiceSpec': [
    {
      group: dnsSubdomain,
      version: [required, dns1035Label],
      groupPriorityMinimum: between(1, 20_000),
      versionPriority: between(1, 1000),
    },
    when(isNot('version', 'v1'), { group: required }),
    when(lacks('service'), { caBundle: forbidden, insecureSkipTLSVerify: unlessZero(forbidden) }),
    { insecureSkipTLSVerify: unlessZero(notBeside('caBundle')) },
  ],
  'apiregistration.v1.ServiceReference': { name: required, namespace: required, port: portNumber },
};
