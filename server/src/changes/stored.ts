// An object of the earlier side as the API server would hold it, so that the rules for updates can judge against it.
import { mayBeDefault } from '../kubernetes/cluster/omissions';
import { withDefaults } from '../kubernetes/custom/defaults';
import { CustomSchema } from '../kubernetes/custom/schema';
import { Resource } from '../kubernetes/resource';
import type { Schema } from '../schema/schema';
import { derive, withChildren, withField } from '../text/derive';
import type { Node } from '../text/tree';

/** `written` is its present form. Only the defaults that this spells out matter, as nothing else is compared. */
export function asStored({ root, group, kind }: Resource, written: Node, schema: Schema | undefined): Resource {
  if (schema instanceof CustomSchema) return new Resource(withDefaults(root, schema));
  const filled = withSpeltOutDefaults(root, written);
  return new Resource(FILLED_IN_LATER[`${group} ${kind}`]?.(filled, written) ?? filled);
}

const FILLED_IN_LATER: Readonly<Record<string, (stored: Node, written: Node) => Node>> = {
  ' PersistentVolumeClaim'(claim) {
    const storage = claim.at('spec', 'resources', 'requests', 'storage');
    return withField(claim, 'status', derive({ phase: 'Bound', capacity: storage ? { storage } : {} }, claim));
  },
  ' Service'(service, written) {
    const spec = service.get('spec');
    const becomesHeadless =
      spec &&
      !spec.get('clusterIP')?.text &&
      !spec.get('clusterIPs') &&
      written.at('spec', 'clusterIP')?.text === 'None';
    return becomesHeadless
      ? withField(service, 'spec', withField(spec, 'clusterIP', derive('assigned', spec)))
      : service;
  },
  'storage.k8s.io CSIDriver'(driver) {
    const spec = driver.get('spec') ?? derive({}, driver);
    return withField(
      driver,
      'spec',
      withField(spec, 'attachRequired', spec.get('attachRequired') ?? derive(true, spec)),
    );
  },
  'apiextensions.k8s.io CustomResourceDefinition'(definition) {
    const versions = definition.select('spec.versions[]').filter((version) => version.get('storage')?.boolean);
    const storedVersions = versions.flatMap((version) => version.get('name')?.string ?? []);
    return withField(definition, 'status', derive({ storedVersions }, definition));
  },
};

function withSpeltOutDefaults(stored: Node, written: Node): Node {
  if (stored.kind !== written.kind || stored.kind === 'scalar') return stored;
  const counterpart = (item: Node, index: number) =>
    written.items.find((other) => item.get('name') && other.get('name')?.text === item.get('name')!.text) ??
    written.items[index];
  if (stored.kind === 'list')
    return withChildren(
      stored,
      stored.items.map((item, index) => withSpeltOutDefaults(item, counterpart(item, index) ?? item)),
    );
  return written.fields.reduce((map, field) => {
    const own = map.get(field.name);
    if (own) return withField(map, field.name, withSpeltOutDefaults(own, field));
    return mayBeDefault(field, stored) ? withField(map, field.name, field) : map;
  }, stored);
}
