import { groupOf, isBuiltInGroup, preferredVersion } from '../../kubernetes/api/built-in-groups';
import { headerField } from '../../kubernetes/classify';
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
    const { root, apiVersion, kind } = context.resource;
    if ((apiVersion && kind) || root.hasUnknownKey) return;
    const [meantVersion, meantKind] = ['apiVersion', 'kind'].map((name) => headerField(root, name)?.string);
    const isBuiltIn = meantKind !== undefined && builtInKindsNamed(meantKind).length > 0;
    if (!isBuiltIn && !isObjectLike(root, meantVersion, meantKind)) return;
    const subject = meantKind ? `This ${meantKind}` : `This object of ${quote(meantVersion!)}`;
    const served = isBuiltIn ? preferredVersion(meantKind, context.release.version) : undefined;
    if (!apiVersion) reportMissing(context, subject, 'apiVersion', served?.apiVersion);
    if (!kind) reportMissing(context, subject, 'kind');
  },
});

/** Many tools' files start with `apiVersion: v1`, so the rest must look like an object's too. */
function isObjectLike(root: Node, apiVersion: string | undefined, kind: string | undefined): boolean {
  if (!apiVersion) return false;
  const group = groupOf(apiVersion);
  if (group && isBuiltInGroup(group)) return true;
  const isNamed = root.at('metadata', 'name') !== undefined || root.at('metadata', 'generateName') !== undefined;
  return isNamed && (apiVersion === 'v1' || (group.includes('.') && (kind !== undefined || !!root.get('spec'))));
}

function reportMissing(context: ResourceContext, subject: string, name: string, value?: string): void {
  const { resource, report } = context;
  const { root } = resource;
  const field = root.field(name);
  if (field?.isUnknown) return;
  if (field) {
    const fix = value === undefined ? undefined : unsafeFix(`Set it to ${value}`, replaceValue(field, value));
    return report(field, `${subject} needs a name as its ${name}, not ${show(field)} (${name} not set).`, { fix });
  }
  const misspelt = headerField(root, name) ?? root.fields.find((other) => closest(other.name, [name]) && other.string);
  if (misspelt) {
    const fix = unsafeFix(`Change to "${name}"`, renameKey(misspelt, name));
    return report(misspelt.key, `${subject} has no "${name}" (${name} not set). Letter case and spelling matter.`, {
      fix,
    });
  }
  const other = headerField(root, name === 'kind' ? 'apiVersion' : 'kind')!;
  const fix =
    value === undefined ? undefined : unsafeFix(`Add apiVersion: ${value}`, addField(root, name, value, other));
  report(other, `${subject} has no "${name}" (${name} not set).`, { fix });
}
