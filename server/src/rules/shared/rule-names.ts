// How settings and comments name rules: by id, or by `family/*`.
import { closest } from '../../util/similar';
import { quote } from '../../text/wording';
import type { RuleInfo } from '../rule';

export function namesRule(name: string, id: string): boolean {
  return name === id || (name.endsWith('/*') && id.startsWith(name.slice(0, -1)));
}

/** Says that a name fits no rule, if so. */
export function unknownRuleMessage(name: string, rules: readonly RuleInfo[]): string | undefined {
  const ids = rules.map(({ id }) => id);
  if (ids.some((id) => namesRule(name, id))) return undefined;
  const meant = closest(name, ids) ?? ids.find((id) => id.endsWith(`/${name}`));
  return `There is no rule ${quote(name)}. ${meant ? `Did you mean "${meant}"?` : '"kubeproof rules" lists them.'}`;
}
