// The fields of a custom resource that its CRD fixes with the rule `self == oldSelf`.
import { firstChange } from '../../kubernetes/cluster/changes';
import type { ImmutableField } from '../../kubernetes/cluster/immutable-fields';
import type { CustomSchema } from '../../kubernetes/custom/schema';
import type { Node } from '../../text/tree';

const STAYS_EQUAL = /^\s*(self\s*==\s*oldSelf|oldSelf\s*==\s*self)\s*$/;

/** Those that are written, outside lists. The server runs such a rule only where both objects have the field. */
export function fixedCustomFields(written: Node, schema: CustomSchema, above: string[] = []): ImmutableField[] {
  return written.fields.flatMap((field) => {
    const member = schema.properties.get(field.name);
    const path = [...above, field.name];
    if (!member || field.name.includes('.') || path[0] === 'status') return [];
    const rule = member.rules.find((candidate) => STAYS_EQUAL.test(candidate.get('rule')?.text ?? ''));
    if (!rule) return fixedCustomFields(field, member, path);
    const phrase = rule.get('message')?.text.trim() ?? `failed rule: ${rule.get('rule')!.text.trim()}`;
    return { path: path.join('.'), phrase, mayBeLeftOut: true, compare };
  });
}

const compare = (written: Node, stored: Node | undefined) => stored && firstChange(written, stored);
