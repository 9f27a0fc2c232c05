import { isBuiltInGroup, preferredVersion } from '../../kubernetes/api/built-in-groups';
import { builtInKindsNamed } from '../../schema/pack';
import { addField, renameKey, replaceValue } from '../../text/edit/edits';
import { closest } from '../../util/similar';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';

export const missingKind = resourceRule({
  id: 'schema/missing-kind',
  severity: 'error',
  summary: 'A manifest lacks its `apiVersion` or its `kind`.',
  why: 'kubectl cannot tell where to send the object, and stops before it asks the server.',
  prevents: ['apiVersion not set', 'kind not set', "Object 'Kind' is missing"],
  fixes: 'unsafe',
  example: {
    files: {
      'settings.yaml': `
        «apiversion»: v1
        kind: ConfigMap
        metadata:
          name: settings`,
    },
  },
  check(context) {
    const { root, apiVersion, kind, group } = context.resource;
    if ((apiVersion && kind) || root.fields.some((field) => field.hasUnknownName)) return;
    if (kind && builtInKindsNamed(kind).length > 0)
      reportMissing(context, 'apiVersion', preferredVersion(kind, context.release.version)?.apiVersion);
    else if (apiVersion && (group ? isBuiltInGroup(group) : apiVersion === 'v1' && isObjectLike(root)))
      reportMissing(context, 'kind', undefined);
  },
});

/** Many tools' files start with `apiVersion: v1`, so the rest must look like an object's too. */
function isObjectLike(root: Node): boolean {
  return root.at('metadata', 'name') !== undefined || root.at('metadata', 'generateName') !== undefined;
}

function reportMissing(
  { resource: { root, apiVersion, kind }, report }: ResourceContext,
  name: string,
  value: string | undefined,
): void {
  const field = root.field(name);
  if (field?.isUnknown) return;
  const subject = kind ? `This ${kind}` : `This object of ${quote(apiVersion!)}`;
  if (field) {
    const fix = value === undefined ? undefined : unsafeFix(`Set it to ${value}`, replaceValue(field, value));
    return report(field, `${subject} needs a name as its ${name}, not ${show(field)} (${name} not set).`, { fix });
  }
  const slip = root.fields.find((other) => closest(other.name, [name]) && other.string);
  if (slip) {
    const fix = unsafeFix(`Change to "${name}"`, renameKey(slip, name));
    return report(slip.key, `${subject} has no "${name}" (${name} not set). Letter case and spelling matter.`, { fix });
  }
  const other = root.get(kind ? 'kind' : 'apiVersion')!;
  const fix =
    value === undefined ? undefined : unsafeFix(`Add apiVersion: ${value}`, addField(root, name, value, other));
  report(other, `${subject} has no "${name}" (${name} not set).`, { fix });
}
