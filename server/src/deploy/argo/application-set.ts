// The Applications that an ApplicationSet makes.
import { Resource } from '../../kubernetes/resource';
import { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import { derive, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseEmbedded } from '../../text/yaml/embedded';
import type { Unknown } from '../content';
import { isApplicationSet } from '../deployers';
import { itemsAt, withMerged } from '../trees';
import { generatorIn, Generators, type Row } from './generators';
import { renderText, renderTree } from './template';

export interface ChildDeployer {
  readonly deployer: Resource;
  /** It stands for whatever a cluster or another repository gives, which may be nothing. */
  readonly isTentative: boolean;
}

interface Generated {
  readonly applications: readonly ChildDeployer[];
  readonly unknowns: readonly Unknown[];
}

/** An Application itself, or those that an ApplicationSet makes. */
export function applicationsOf(db: Database, resource: Resource): Resource[] {
  if (!isApplicationSet(resource)) return [resource];
  return db.get(applicationsOfSet, resource).applications.map(({ deployer }) => deployer);
}

export const applicationsOfSet = defineQuery('Applications of a set', (db, set: Resource): Generated => {
  const spec = set.root.get('spec');
  const template = spec?.get('template');
  if (!spec || !template) return { applications: [], unknowns: [{ at: set.root, what: 'its Applications' }] };
  const isGoTemplate = spec.get('goTemplate')?.boolean === true;
  const generators = new Generators(db, isGoTemplate);
  const patch = spec.get('templatePatch');

  const applicationOf = (own: Node | undefined, { parameters, isTentative }: Row): ChildDeployer => {
    let body = renderTree(own ? withMerged(template, own) : template, parameters, isGoTemplate);
    const [changes] = patch ? parseEmbedded(patch, renderText(patch.text, parameters, isGoTemplate)) : [];
    const isApproximate =
      changes !== undefined && !isSound(changes) && /\b(sources?|destination|project):/.test(patch!.text);
    if (isApproximate) generators.unknowns.set(patch!, { at: patch!, what: 'what its templatePatch changes' });
    else if (changes?.root && isSound(changes)) body = withMerged(body, changes.root);
    const metadata = body.get('metadata') ?? derive({}, template.focus);
    const namespace = set.root.at('metadata', 'namespace');
    const object = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: namespace ? withField(metadata, 'namespace', namespace) : metadata,
      spec: body.get('spec') ?? {},
    };
    const deployer = new Resource(derive(object, template.focus), set.isUnreadable || isApproximate);
    return { deployer, isTentative: isTentative || isApproximate };
  };

  const applications = itemsAt(spec, 'generators').flatMap((entry) =>
    generators.rowsOf(entry).map((row) => applicationOf(generatorIn(entry)?.get('template'), row)),
  );
  return { applications, unknowns: [...generators.unknowns.values()] };
});
