import { cronFault, isTimeZone } from '../../../values/cron';
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import { changeTo } from '../../rule';
import {
  atLeastOne,
  atMost,
  checkedSince,
  containerNames,
  domainPrefixedPath,
  each,
  enclosing,
  exactlyOne,
  fieldValue,
  forbidden,
  has,
  is,
  itemsAt,
  lacks,
  maxItems,
  maxLength,
  membersOf,
  must,
  named,
  noLongerThan,
  notEmptyIfSet,
  notNegative,
  numberOf,
  oneOf,
  optional,
  qualifiedName,
  required,
  requireDeclared,
  requiredWithFixes,
  requireFields,
  sameFor,
  siteAt,
  unlessZero,
  UNSET,
  when,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';
import { requireMatch, selectsItsTemplate } from './selectors';
import * as forms from '../../../kubernetes/api/names';

const MANY_INDEXES = 100_000;
const GENERATED_LABEL = /^(batch\.kubernetes\.io\/)?(controller-uid|job-name)$/;

const jobSpecOf = (site: Site) => enclosing(site, 'batch.v1.JobSpec')?.node;

/** Both default to 1 if neither is set. */
function completionsOf(site: Site): number | undefined {
  const spec = jobSpecOf(site);
  return fieldValue(spec, 'parallelism') === UNSET
    ? numberOf(spec, 'completions', 1)
    : spec?.get('completions')?.number;
}

const withinCompletions: Constraint = (site, validator) => {
  const completions = completionsOf(site);
  if (completions === undefined || (site.node.number ?? 0) <= Math.max(completions, 0)) return;
  validator.refuseValue(
    'conflict',
    site,
    `"${site.node.name}" must be less than or equal to "completions" (${completions})`,
  );
};

const saysHowToRestart = requiredWithFixes(
  'restartPolicy',
  () => ['Never', 'OnFailure'],
  'which must be OnFailure or Never in a Job',
);

const boundsManyIndexes: Constraint = (spec, validator) => {
  if ((completionsOf(spec) ?? 0) <= MANY_INDEXES || !spec.node.get('backoffLimitPerIndex')) return;
  requireFields(spec, ['maxFailedIndexes'], validator);
  for (const site of [siteAt(spec, 'parallelism'), siteAt(spec, 'maxFailedIndexes')])
    if (site) atMost(10_000)(site, validator);
};

const namesAContainer: Constraint = (site, validator) => {
  requireDeclared(site, containerNames(jobSpecOf(site), 'template', 'spec'), 'container', validator);
};

const exitCodesAreSound: Constraint = (requirement, validator) => {
  const codes = itemsAt(requirement, 'values');
  const forbidsZero = requirement.node.get('operator')?.string === 'In';
  for (const [index, code] of codes.entries()) {
    const [value, previous] = [code.node.isNull ? 0 : code.node.number, codes[index - 1]?.node.number];
    if (value === 0 && forbidsZero) validator.refuse('value', code, 'an exit code must not be 0 for the In operator');
    else if (value !== undefined && previous !== undefined && value <= previous)
      validator.refuse('value', code, 'exit codes must be ordered and differ');
  }
};

const hasEitherField = atLeastOne('succeededIndexes', 'succeededCount');

/** Here the empty string counts as set. */
const namesIndexesOrCount: Constraint = (rule, validator) => {
  if (!rule.node.get('succeededIndexes')) hasEitherField(rule, validator);
};

const indexesAreSound: Constraint = (rule, validator) => {
  const [site, count] = [siteAt(rule, 'succeededIndexes'), siteAt(rule, 'succeededCount')];
  const text = site?.node.string;
  if (!site || text === undefined) return;
  const indexOf = (digits: string) => (/^\+?\d+$/.test(digits) ? Number(digits) : NaN);
  const ranges = text === '' ? [] : text.split(',').map((range) => range.split('-').map(indexOf));
  const completions = completionsOf(rule) ?? Infinity;
  const isRising = ranges.flat().every((index, i, bounds) => index < completions && index > (bounds[i - 1] ?? -1));
  if (!isRising || ranges.some((range) => range.length > 2)) {
    const demand = '"succeededIndexes" must be rising indexes and ranges below "completions", such as "0,2-4"';
    return validator.refuse('value', site, demand, { found: `not ${show(site.node)}` });
  }
  const total = ranges.reduce((sum, range) => sum + range.at(-1)! - range[0]! + 1, 0);
  if (count && (count.node.number ?? 0) > total) {
    validator.refuse('conflict', count, `"succeededCount" must not exceed the number of "succeededIndexes" (${total})`);
  }
};

/** The server labels the pods with the Job's name and its new uid, and selects them by that. */
function checkGeneratedSelector(spec: Site, validator: Validator): void {
  const isForeign = ({ node }: Site) =>
    node.string !== undefined &&
    (!node.name?.endsWith('job-name') || node.string !== (validator.resource.name ?? node.string));
  const isGenerated = (key = '') => GENERATED_LABEL.test(key);
  const generated = membersOf(siteAt(spec, 'template', 'metadata', 'labels')).filter(({ node }) =>
    isGenerated(node.name),
  );
  for (const label of [...membersOf(siteAt(spec, 'selector', 'matchLabels')), ...generated].filter(isForeign))
    validator.refuse(
      'selector',
      label,
      `${quote(label.node.name ?? '')} may not be set, as \`selector\` is auto-generated`,
    );
  const expressions = itemsAt(spec, 'selector', 'matchExpressions');
  const aboutOwnLabels = expressions.filter(({ node }) => !isGenerated(node.get('key')?.text));
  requireMatch(spec, [], aboutOwnLabels, validator);
  for (const expression of expressions.filter(({ node }) => contradictsGeneratedLabels(node, validator.resource.name)))
    validator.refuse('selector', expression, '`selector` is auto-generated');
}

function contradictsGeneratedLabels(requirement: Node, jobName: string | undefined): boolean {
  const [key, operator] = ['key', 'operator'].map((name) => requirement.get(name)?.string);
  if (!key) return false;
  if (!GENERATED_LABEL.test(key)) return operator === 'In' || operator === 'Exists';
  if (operator === 'DoesNotExist') return true;
  if (jobName === undefined || requirement.holdsUnknown) return false;
  const isListed = key.endsWith('job-name') && requirement.select('values[]').some(({ text }) => text === jobName);
  return operator === (isListed ? 'NotIn' : 'In');
}

const podNamesFit: Constraint = (job, validator) => {
  const [name, spec] = [siteAt(job, 'metadata', 'name'), siteAt(job, 'spec')];
  const completions = spec && completionsOf(spec);
  if (!name?.node.string || !completions || completions < 0) return;
  const hostname = `${name.node.string}-${completions - 1}`;
  if (forms.dnsLabel.fault(hostname)) {
    validator.refuse('name', name, 'the names of the pods must be DNS labels', {
      found: `but ${quote(hostname)} has dots or is too long`,
    });
  }
};

const schedule: Constraint = (site, validator) => {
  const text = site.node.string;
  const fault = text === undefined ? undefined : cronFault(text);
  if (!fault) return;
  const meant = [text!.replace(/(?<=\s)7$/, '0'), `@${text}`].find((guess) => !cronFault(guess));
  validator.refuse('schedule', site, '"schedule" must be a cron schedule', {
    found: `but ${show(site.node)} is not: ${fault}`,
    fix: changeTo(site.node, meant),
  });
};

export const jobTypes: TypeTable = {
  'batch.v1.Job': [
    {
      spec: [
        required,
        when(is('manualSelector', true), { selector: required }, selectsItsTemplate),
        when(is('manualSelector', UNSET, false), checkGeneratedSelector),
      ],
    },
    when(is('spec.manualSelector', UNSET, false), { metadata: { name: named(noLongerThan(63, forms.dnsSubdomain)) } }),
    when(is('spec.completionMode', 'Indexed'), podNamesFit),
  ],
  'batch.v1.JobSpec': [
    sameFor(['parallelism', 'completions', 'backoffLimit', 'backoffLimitPerIndex', 'maxFailedIndexes'], notNegative),
    sameFor(['activeDeadlineSeconds', 'ttlSecondsAfterFinished'], notNegative),
    {
      completionMode: notEmptyIfSet,
      podReplacementPolicy: notEmptyIfSet,
      managedBy: [notEmptyIfSet, domainPrefixedPath, maxLength(63), checkedSince('1.32')],
      maxFailedIndexes: withinCompletions,
      successPolicy: checkedSince('1.31'),
      template: { spec: [saysHowToRestart, { restartPolicy: oneOf('OnFailure', 'Never') }] },
    },
    when(
      is('completionMode', 'Indexed'),
      { parallelism: atMost(MANY_INDEXES), maxFailedIndexes: atMost(MANY_INDEXES) },
      boundsManyIndexes,
    ),
    when(is('completionMode', 'Indexed'), when(has('parallelism'), { completions: required })),
    when(
      is('completionMode', UNSET, 'NonIndexed'),
      sameFor(['backoffLimitPerIndex', 'maxFailedIndexes', 'successPolicy'], forbidden),
    ),
    when(lacks('backoffLimitPerIndex'), {
      maxFailedIndexes: forbidden,
      podFailurePolicy: { rules: each({ action: oneOf('FailJob', 'Ignore', 'Count') }) },
    }),
    when(has('podFailurePolicy'), {
      podReplacementPolicy: oneOf('Failed'),
      template: { spec: { restartPolicy: oneOf('Never') } },
    }),
  ],
  'batch.v1.PodFailurePolicy': { rules: [optional, maxItems(20)] },
  'batch.v1.PodFailurePolicyRule': [
    exactlyOne('onExitCodes', 'onPodConditions'),
    { onPodConditions: [optional, maxItems(20)] },
  ],
  'batch.v1.PodFailurePolicyOnExitCodesRequirement': [
    { containerName: [notEmptyIfSet, namesAContainer], values: maxItems(255) },
    exitCodesAreSound,
  ],
  'batch.v1.PodFailurePolicyOnPodConditionsPattern': {
    type: qualifiedName,
    status: [optional, oneOf('True', 'False', 'Unknown')],
  },
  'batch.v1.SuccessPolicy': { rules: maxItems(20) },
  'batch.v1.SuccessPolicyRule': [
    namesIndexesOrCount,
    { succeededCount: [notNegative, withinCompletions] },
    indexesAreSound,
  ],
  'batch.v1.CronJob': { spec: required },
  'batch.v1.CronJobSpec': {
    ...sameFor(['startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'], notNegative),
    schedule,
    timeZone: [
      notEmptyIfSet,
      must('be a time zone of the IANA database, such as "Europe/Berlin"', isTimeZone, { kind: 'schedule' }),
    ],
    jobTemplate: {
      spec: [
        required,
        { selector: forbidden, manualSelector: unlessZero(forbidden) },
        when(is('completionMode', 'Indexed'), { completions: required }),
      ],
    },
  },
};
