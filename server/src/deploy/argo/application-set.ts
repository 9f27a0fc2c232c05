// The Applications that an ApplicationSet makes.
import { Resource } from '../../kubernetes/resource';
import { defineQuery } from '../../project/query';
import { derive, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseEmbedded } from '../../text/yaml/embedded';
import type { Unknown } from '../content';
import { itemsAt, withMerged } from '../trees';
import { generatorIn, Generators, type Row } from './generators';
import { renderText, renderTree } from './template';

interface GeneratedApplication {
  readonly application: Resource;
  /** It stands for whatever a cluster or another repository gives, which may be nothing. */
  readonly isTentative: boolean;
}

interface Generated {
  readonly applications: readonly GeneratedApplication[];
  readonly unknowns: readonly Unknown[];
}

export const applicationsOfSet = defineQuery('Applications of a set', (db, set: Resource): Generated => {
  const spec = set.root.get('spec');
  const template = spec?.get('template');
  if (!spec || !template) return { applications: [], unknowns: [{ at: set.root, what: 'its Applications' }] };
  const isGoTemplate = spec.get('goTemplate')?.boolean === true;
  const generators = new Generators(db, isGoTemplate);
  const patch = spec.get('templatePatch');

  const applicationOf = (own: Node | undefined, { parameters, isTentative }: Row): GeneratedApplication => {
    let body = renderTree(own ? withMerged(template, own) : template, parameters, isGoTemplate);
    const [changes] = patch ? parseEmbedded(patch, renderText(patch.text, parameters, isGoTemplate)) : [];
    const isApproximate =
      changes !== undefined && !isSound(changes) && /\b(sources?|destination|project):/.test(patch!.text);
    if (isApproximate) generators.unknowns.set(patch!, { at: patch!, what: 'what its templatePatch changes' });
    else if (changes?.root && isSound(changes)) body = withMerged(body, changes.root);
    const header = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application' };
    const metadata = body.get('metadata') ?? derive({}, template.focus);
    const namespace = set.root.at('metadata', 'namespace');
    const object = {
      ...header,
      metadata: namespace ? withField(metadata, 'namespace', namespace) : metadata,
      spec: body.get('spec') ?? {},
    };
    return {
      application: new Resource(derive(object, template.focus), set.isUnreadable || isApproximate),
      isTentative: isTentative || isApproximate,
    };
  };

  const applications = itemsAt(spec, 'generators').flatMap((entry) =>
    generators.rowsOf(entry).map((row) => applicationOf(generatorIn(entry)?.get('template'), row)),
  );
  return { applications, unknowns: [...generators.unknowns.values()] };
});
