import { meetsRequirement } from '../../../kubernetes/api/label-selectors';
import type { Site } from '../../../schema/walk';
import { addField, replaceValue } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { unsafeFix, type Fix } from '../../rule';
import {
  atMostItems,
  dnsSubdomain,
  each,
  forbidden,
  is,
  isLegible,
  itemsAt,
  labels,
  labelValue,
  membersOf,
  oneOf,
  qualifiedName,
  required,
  settingAt,
  settingOf,
  since,
  siteAt,
  when,
  type Constraint,
  type Judge,
  type Spec,
  type TypeTable,
} from '../vocabulary';

export const valuesSuitOperator: Spec = [
  when(is('operator', 'In', 'NotIn'), { values: required }),
  when(is('operator', 'Exists', 'DoesNotExist'), { values: forbidden }),
];

export const selectorTypes: TypeTable = {
  'meta.v1.LabelSelector': { matchLabels: labels },
  'meta.v1.LabelSelectorRequirement': [
    { key: qualifiedName, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: each(labelValue) },
    valuesSuitOperator,
  ],
  'core.v1.NodeSelector': {
    nodeSelectorTerms: each({ matchExpressions: each(since('1.33', { values: each(labelValue) })) }),
  },
  'core.v1.NodeSelectorTerm': {
    matchExpressions: each(
      { key: qualifiedName },
      valuesSuitOperator,
      when(is('operator', 'Gt', 'Lt'), { values: [required, atMostItems(1)] }),
    ),
    matchFields: each({
      key: oneOf('metadata.name'),
      operator: oneOf('In', 'NotIn'),
      values: [required, atMostItems(1), each(dnsSubdomain)],
    }),
  },
};

export const selectsSomething: Constraint = (site, judge) => {
  const { node } = site;
  const matchLabels = node.get('matchLabels');
  const hasNoLabels = !matchLabels || (matchLabels.kind === 'map' && matchLabels.fields.every((field) => field.isNull));
  const hasStrayField = node.fields.some((field) => !field.isNull && !field.name.startsWith('match'));
  const isEmpty = hasNoLabels && settingOf(node, 'matchExpressions') === '' && !hasStrayField;
  if (isEmpty) judge.refuse('selector', site, `an empty selector is invalid for a ${judge.resource.kind}`);
};

/** For a spec with a `selector` and a `template`. */
export const selectsItsTemplate: Constraint = (spec, judge) => {
  demandMatch(
    spec,
    membersOf(siteAt(spec, 'selector', 'matchLabels')),
    itemsAt(spec, 'selector', 'matchExpressions'),
    judge,
  );
};

export function demandMatch(spec: Site, wanted: readonly Site[], expressions: readonly Site[], judge: Judge): void {
  const template = spec.node.get('template');
  const own = template?.at('metadata', 'labels');
  if (!template || settingAt(template, 'metadata', 'labels') === undefined || (own && !isLegible(own))) return;
  const refuse = (site: Site, found: string, at: Node | undefined, fix?: Fix) => {
    if (
      !own &&
      (judge.isMisplaced(template, 'metadata') || judge.isMisplaced(template.field('metadata') ?? template, 'labels'))
    )
      return;
    const related = [{ at: at ?? own ?? template, message: 'The pods get these labels.' }];
    judge.refuse('selector', site, '`selector` does not match template `labels`', { found, related, fix });
  };
  for (const site of wanted) {
    const { name = '', string: value } = site.node;
    const label = own?.get(name);
    if (value === undefined || (label && (label.string ?? value) === value) || site.node.hasUnknownName) continue;
    const found = `as it wants ${quote(name)} to be ${show(site.node)} and the template ${label ? `has ${show(label)}` : 'has no such label'}`;
    // A selector cannot be changed once the object exists, so the fix changes the template.
    refuse(
      site,
      found,
      label,
      unsafeFix('Give the template this label', label ? replaceValue(label, value) : own && addField(own, name, value)),
    );
  }
  for (const site of expressions) {
    const key = site.node.get('key')?.string;
    if (key && isMet(site.node, own?.get(key)) === false)
      refuse(site, `as its label ${quote(key)} does not meet this requirement`, own?.get(key));
  }
}

function isMet(requirement: Node, label: Node | undefined): boolean | undefined {
  const values = requirement.get('values');
  const lacksValues =
    requirement.get('operator')?.text.endsWith('In') && (!values?.items.length || values.holdsUnknown);
  return label?.isUnknown || lacksValues ? undefined : meetsRequirement(requirement, label?.text);
}
