import { sitesOf } from '../../schema/walk';
import { all, listOf, mapOf, object, STRING } from '../../schema/compact';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { safeFix, type RuleContext } from '../rule';
import { reportWrongTypes } from '../schema/wrong-type';
import { argumentsAsList, argumentsAsMap } from './arguments';

/** Reports extra arguments that are not written as an API version wants them. */
export function reportArgumentShape(
  holder: Node,
  wanted: 'list' | 'map',
  version: string,
  report: RuleContext['report'],
): void {
  if (holder.isUnknown) return;
  if (holder.kind === wanted) {
    reportWrongTypes(
      sitesOf(holder, wanted === 'map' ? mapOf(STRING) : listOf(object(all(STRING, 'name value')))),
      report,
    );
    return;
  }
  const shape = wanted === 'list' ? 'a list of items with "name" and "value"' : 'a mapping from names to values';
  const convert = wanted === 'list' ? argumentsAsList : argumentsAsMap;
  const edits = holder.kind === 'scalar' ? undefined : convert(holder);
  const found = { map: 'object', list: 'array', scalar: holder.type }[holder.kind];
  report(
    holder,
    `In ${version}, ${quote(holder.name ?? '')} is ${shape}, not ${show(holder)} (cannot unmarshal ${found}).`,
    {
      fix: safeFix(`Convert to ${wanted === 'list' ? 'a list' : 'a mapping'}`, edits, 'Convert all extra arguments'),
    },
  );
}
