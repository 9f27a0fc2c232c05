import { sitesOf } from '../../schema/walk';
import { all, listOf, mapOf, object, STRING } from '../../schema/compact';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { safeFix, type RuleContext } from '../rule';
import { reportWrongTypes } from '../schema/wrong-type';
import { argumentsAsList, argumentsAsMap } from './arguments';

/** Reports extra arguments that are not written as an API version wants them. */
export function reportArgumentShape(holder: Node, wanted: 'list' | 'map', version: string, report: RuleContext['report']): void {
  if (holder.isUnknown) return;
  if (holder.kind === wanted) {
    reportWrongTypes(sitesOf(holder, wanted === 'map' ? mapOf(STRING) : listOf(object(all(STRING, 'name value')))), report);
    return;
  }
  const shape = wanted === 'list' ? 'a list of items with "name" and "value"' : 'a mapping from names to values';
  const edits = holder.kind === 'map' ? argumentsAsList(holder) : holder.kind === 'list' ? argumentsAsMap(holder) : undefined;
  const found = holder.kind === 'map' ? 'object' : holder.kind === 'list' ? 'array' : holder.type;
  report(holder, `In ${version}, ${quote(holder.name ?? '')} is ${shape}, not ${show(holder)} (cannot unmarshal ${found}).`, {
    fix: safeFix(`Convert to ${wanted === 'list' ? 'a list' : 'a mapping'}`, edits, 'Convert all extra arguments'),
  });
}
