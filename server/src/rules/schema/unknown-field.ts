import { leftover } from '../version/migrations/leftovers';
import { isNewerThanKnown, type TargetRelease } from '../../kubernetes/api/release';
import type { Resource } from '../../kubernetes/resource';
import { builtInKindsNamed, builtInType, knownReleases, releasesWithField } from '../../schema/pack';
import { fieldSchema } from '../../schema/schema';
import { nameOf, type Site } from '../../schema/walk';
import { moveField, renameKey } from '../../text/edit/edits';
import { compareVersions } from '../../values/versions';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix, type Fix, type ResourceContext } from '../rule';
import { serviceExample } from '../shared/examples';
import { missingLevel } from './missing-level';
import { strayFields, type StrayField } from './stray-fields';

type Remedy = [advice: string, fix?: Fix | undefined];

export const unknownField = resourceRule({
  id: 'schema/unknown-field',
  severity: 'error',
  summary: 'An object has a field that its kind does not have.',
  why:
    '`kubectl apply` refuses the object; laxer tools drop the field, and the setting silently has no effect. ' +
    'The usual causes are a typo and wrong indentation. With no release set, it is a warning where a newer release ' +
    'could have the field, that is, in a type that has gained one in the releases that Kubeproof knows.',
  prevents: ['strict decoding error: unknown field', 'field not declared in schema'],
  fixes: 'unsafe',
  acceptsFragments: true,
  example: serviceExample(`
    spec:
      ports:
        - port: 80
          «targetport»: 8080`),
  check(context) {
    const { release, resource, report } = context;
    for (const stray of context.once(strayFields)) {
      const { field } = stray;
      const history = historyOf(stray, release);
      const [advice, fix] = history ? [history] : (bestRemedy(stray, context) ?? []);
      const isInDoubt =
        release.isAssumed && (history !== undefined || (advice === undefined && mayBeNewer(stray, release)));
      const message = unknownFieldIn(stray, resource) + (advice ?? '') + (isInDoubt ? doubtAbout(release) : '');
      const isNewer = release.isAssumed && isNewerThanKnown(release.chosen);
      // kubectl apply drops a key with no value before the server sees it.
      report(field.key, message, {
        fix,
        severity: isNewer && isInDoubt ? 'info' : undefined,
        uncertain: isInDoubt || isNewer || field.isNull,
      });
    }
  },
});

/** For a file that is no object, and that messages call `whole`. */
export function unknownFieldsIn(sites: readonly Site[], whole: string) {
  return strayFields({ sites }).map((stray) => {
    const [advice, fix] = remedy(stray) ?? [];
    return { field: stray.field, fault: unknownFieldIn(stray, { kind: whole }), advice, fix };
  });
}

export function unknownFieldIn({ field, site }: StrayField, { kind }: Pick<Resource, 'kind'>): string {
  return `Unknown field ${quote(field.name)} in ${site.parent ? nameOf(site) : kind}.`;
}

/** A release that we do not know may have any field if the user chose it, and else those of types that still grow. */
function mayBeNewer({ site: { schema } }: StrayField, { chosen }: TargetRelease): boolean {
  if (chosen !== undefined || schema.name === undefined || /alpha|beta/.test(schema.name)) return true;
  const [oldest] = knownReleases();
  return Object.keys(schema.fields ?? {}).some((field) => releasesWithField(schema.name!, field)[0] !== oldest);
}

/** For a field that other releases have. */
function historyOf({ field, site }: StrayField, { version }: TargetRelease): string | undefined {
  const releases = site.schema.name === undefined ? [] : releasesWithField(site.schema.name, field.name);
  if (releases.length === 0 || releases.includes(version)) return undefined;
  const later = releases.find((other) => compareVersions(other, version) > 0);
  if (later) return ` It came with Kubernetes ${later}, so ${version} does not have it.`;
  return ` The last release that has it is Kubernetes ${releases.at(-1)}.`;
}

function bestRemedy(stray: StrayField, context: ResourceContext): Remedy | undefined {
  return (
    remedyForLeftover(stray) ?? remedy(stray) ?? remedyForOtherVersion(stray, context) ?? remedyForMissingLevel(stray)
  );
}

/** As for `metrics` in an autoscaler of v1. */
function remedyForOtherVersion({ field, site }: StrayField, context: ResourceContext): Remedy | undefined {
  const { version } = context.release;
  const bareType = site.schema.name?.split('.').at(-1);
  if (!bareType) return undefined;
  const other = builtInKindsNamed(context.resource.kind ?? '').find(({ typeName, servedIn }) => {
    const type = servedIn.includes(version) && builtInType(typeName.replace(/\w+$/, bareType), version);
    return type && fieldSchema(type, field.name);
  });
  return other && [` It is a field of ${other.apiVersion}.`];
}

function remedyForLeftover({ field, site }: StrayField): Remedy | undefined {
  const old = leftover(site.schema.name, field.name);
  if (!old) return undefined;
  const fix = unsafeFix('Rewrite for this API version', old.mend(site.node, field));
  return [` It is left over from the removed version ${old.from}.`, fix];
}

export function remedyForMissingLevel(stray: StrayField): Remedy | undefined {
  const missing = missingLevel(stray);
  if (!missing) return undefined;
  const place = `one level down, in ${quote(missing.level)}`;
  return [` It belongs ${place}.`, unsafeFix(`Move ${quote(stray.field.name)} ${place}`, missing.edits)];
}

function doubtAbout({ version, chosen }: TargetRelease): string {
  const end = chosen !== undefined && compareVersions(chosen, version) < 0 ? 'oldest' : 'newest';
  return ` Kubernetes ${version} is the ${end} release that Kubeproof knows${chosen === undefined ? '; set kubernetesVersion to be sure' : ''}.`;
}

export function remedy({ field, meant, home }: StrayField): Remedy | undefined {
  if (home) {
    const place = `one level ${home.direction}${home.name ? `, in ${quote(home.name)}` : ''}`;
    return [` It belongs ${place}.`, unsafeFix(`Move ${quote(field.name)} ${place}`, moveField(field, home.node))];
  }
  return meant ? [` Did you mean "${meant}"?`, unsafeFix(`Change to "${meant}"`, renameKey(field, meant))] : undefined;
}
