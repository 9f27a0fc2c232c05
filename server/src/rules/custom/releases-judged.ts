// Says which releases of an operator a finding holds for.
import type { CatalogSource } from '../../deploy/schemas/sources';
import { listed } from '../../text/wording';
import type { Related, ResourceContext } from '../rule';

export interface ReleasesJudged {
  /** The object's release is known, and the catalog has it. */
  readonly isCertain: boolean;
  /** A sentence for the end of a message. */
  readonly caveat: string;
  readonly related: readonly Related[];
}

export function releasesJudged({ scope }: ResourceContext, { kind: { project }, pin }: CatalogSource): ReleasesJudged {
  const { name, releases } = project;
  const related = (pin?.installs ?? []).slice(0, 3).map(({ at }) => ({ at, message: `${name} is installed here.` }));
  if (!pin || pin.fit === 'outside') {
    const known = pin ? `${releases[0]} to ${releases.at(-1)}, not ${listed(pin.versions)}` : releases.at(-1)!;
    const upTo = pin || known.startsWith('as of') ? '' : 'up to ';
    return {
      isCertain: false,
      caveat: `Kubeproof knows ${name} ${upTo}${known}; its CRD in crdFolders would settle it.`,
      related,
    };
  }
  // What another cluster of the same repository installs proves nothing.
  const isOwn = pin.installs.some(({ resource }) => {
    const match =
      resource?.kind && resource.name ? scope.find({ kind: resource.kind, name: resource.name }) : undefined;
    return match?.is === 'found' && !match.isDistant;
  });
  return {
    isCertain: pin.fit === 'exact' && (isOwn || pin.installs.length === 0),
    caveat: `The repository pins ${name} ${listed(pin.versions)}.`,
    related,
  };
}
