import { meetsRequirement } from '../../../kubernetes/api/label-selectors';
import type { Site } from '../../../schema/walk';
import { addField, replaceValue } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { unsafeFix, type Fix } from '../../rule';
import {
  dnsSubdomain,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  hasKnownKeys,
  is,
  itemsAt,
  labels,
  labelValue,
  maxItems,
  membersOf,
  oneOf,
  qualifiedName,
  required,
  since,
  siteAt,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
  type Validator,
} from '../constraints';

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
      when(is('operator', 'Gt', 'Lt'), { values: [required, maxItems(1)] }),
    ),
    matchFields: each({
      key: oneOf('metadata.name'),
      operator: oneOf('In', 'NotIn'),
      values: [required, maxItems(1), each(dnsSubdomain)],
    }),
  },
};

export const selectsSomething: Constraint = (site, validator) => {
  const { node } = site;
  const matchLabels = node.get('matchLabels');
  const hasNoLabels = !matchLabels || (matchLabels.kind === 'map' && matchLabels.fields.every((field) => field.isNull));
  const hasStrayField = node.fields.some((field) => !field.isNull && !field.name.startsWith('match'));
  const isEmpty = hasNoLabels && fieldValue(node, 'matchExpressions') === '' && !hasStrayField;
  if (isEmpty) validator.refuse('selector', site, `an empty selector is invalid for a ${validator.resource.kind}`);
};

/** For a spec with a `selector` and a `template`. */
export const selectsItsTemplate: Constraint = (spec, validator) => {
  const wanted = membersOf(siteAt(spec, 'selector', 'matchLabels'));
  requireMatch(spec, wanted, itemsAt(spec, 'selector', 'matchExpressions'), validator);
};

export function requireMatch(
  spec: Site,
  wanted: readonly Site[],
  expressions: readonly Site[],
  validator: Validator,
): void {
  const template = spec.node.get('template');
  const own = template?.at('metadata', 'labels');
  if (!template || fieldValueAt(template, 'metadata', 'labels') === undefined || (own && !hasKnownKeys(own))) return;
  if (
    !own &&
    (validator.isMisplaced(template, 'metadata') ||
      validator.isMisplaced(template.field('metadata') ?? template, 'labels'))
  )
    return;
  const refuse = (site: Site, found: string, at: Node | undefined, fix?: Fix) => {
    const related = [{ at: at ?? own ?? template, message: 'The pods get these labels.' }];
    validator.refuse('selector', site, '`selector` does not match template `labels`', { found, related, fix });
  };
  for (const site of wanted) {
    const { name = '', string: value } = site.node;
    const label = own?.get(name);
    if (value === undefined || (label && (label.string ?? value) === value) || site.node.hasUnknownName) continue;
    const found = `as it wants ${quote(name)} to be ${show(site.node)} and the template ${label ? `has ${show(label)}` : 'has no such label'}`;
    // A selector cannot be changed once the object exists, so the fix changes the template.
    const edits = label ? replaceValue(label, value) : own && addField(own, name, value);
    refuse(site, found, label, unsafeFix('Give the template this label', edits));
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
