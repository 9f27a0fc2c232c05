import { addField, remove } from '../../../text/edit/edits';
import type { Resource } from '../../../kubernetes/resource';
import { byHand, type Migration } from './migration';

/** The old versions made a selector from the pod labels, and some replaced pods only when they were deleted. */
export function migrateWorkload({ root, apiVersion, kind }: Resource): Migration {
  const spec = root.get('spec');
  const labels = spec?.at('template', 'metadata', 'labels');
  if (!spec || (!spec.get('selector') && !labels?.fields.length))
    return byHand('It needs a selector and pod labels that match it.');
  const dropped = spec.fields.filter(({ name }) => name === 'rollbackTo' || name === 'templateGeneration');
  const kept = spec.fields.filter((field) => !dropped.includes(field));
  const beforeTemplate = kept[kept.findIndex(({ name }) => name === 'template') - 1] ?? kept.at(-1);
  const edits = dropped.map(remove);
  if (!spec.get('selector')) {
    const matchLabels = Object.fromEntries(labels!.fields.map((label) => [label.name, label.string ?? label]));
    const empty = spec.field('selector');
    edits.push(
      empty ? addField(empty, 'matchLabels', matchLabels) : addField(spec, 'selector', { matchLabels }, beforeTemplate),
    );
  }

  const wasOnDelete =
    (kind === 'DaemonSet' && apiVersion === 'extensions/v1beta1') ||
    (kind === 'StatefulSet' && apiVersion === 'apps/v1beta1');
  const strategy = spec.field('updateStrategy');
  if (wasOnDelete && !strategy) edits.push(addField(spec, 'updateStrategy', { type: 'OnDelete' }, beforeTemplate));
  else if (wasOnDelete && strategy && !strategy.get('type') && !strategy.get('rollingUpdate'))
    edits.push(addField(strategy, 'type', 'OnDelete'));

  const hasNewDefaults = kind === 'Deployment' && apiVersion === 'extensions/v1beta1';
  const caveat = 'Its defaults for maxSurge, maxUnavailable, revisionHistoryLimit and progressDeadlineSeconds differ.';
  return { edits, caveat: hasNewDefaults ? caveat : undefined };
}
