// An object of the earlier side as the API server would hold it, so that the rules for updates can judge against it.
import { mayBeDefault } from '../kubernetes/cluster/omissions';
import { withDefaults } from '../kubernetes/custom/defaults';
import { CustomSchema } from '../kubernetes/custom/schema';
import { byGroupAndKind } from '../kubernetes/references/rows';
import { Resource } from '../kubernetes/resource';
import type { Schema } from '../schema/schema';
import { derive, withChildren, withField } from '../text/derive';
import type { Node } from '../text/tree';

/** `written` is its present form. Only the defaults that this spells out matter, as nothing else is compared. */
export function asStored(earlier: Resource, written: Node, schema: Schema | undefined): Resource {
  if (schema instanceof CustomSchema) return new Resource(withDefaults(earlier.root, schema));
  const filled = withSpeltOutDefaults(earlier.root, written);
  return new Resource(filledInLater(earlier)[0]?.fill(filled, written) ?? filled);
}

const filledInLater = byGroupAndKind([
  { from: 'PersistentVolumeClaim', fill: asBound },
  { from: 'Service', fill: withClusterIp },
  { from: 'storage.k8s.io/CSIDriver', fill: withAttachRequired },
  { from: 'apiextensions.k8s.io/CustomResourceDefinition', fill: withStoredVersions },
]);

function asBound(claim: Node): Node {
  const storage = claim.at('spec', 'resources', 'requests', 'storage');
  return withField(claim, 'status', derive({ phase: 'Bound', capacity: storage ? { storage } : {} }, claim));
}

/** The address that it was given matters only to a Service that becomes headless. */
function withClusterIp(service: Node, written: Node): Node {
  const spec = service.get('spec');
  if (!spec || spec.get('clusterIP')?.text || spec.get('clusterIPs')) return service;
  if (written.at('spec', 'clusterIP')?.text !== 'None') return service;
  return withField(service, 'spec', withField(spec, 'clusterIP', derive('assigned', spec)));
}

function withAttachRequired(driver: Node): Node {
  const spec = driver.get('spec') ?? derive({}, driver);
  return spec.get('attachRequired')
    ? driver
    : withField(driver, 'spec', withField(spec, 'attachRequired', derive(true, spec)));
}

function withStoredVersions(definition: Node): Node {
  const versions = definition.select('spec.versions[]').filter((version) => version.get('storage')?.boolean);
  const storedVersions = versions.flatMap((version) => version.get('name')?.string ?? []);
  return withField(definition, 'status', derive({ storedVersions }, definition));
}

function withSpeltOutDefaults(stored: Node, written: Node): Node {
  if (stored.kind !== written.kind || stored.kind === 'scalar') return stored;
  const counterpart = (item: Node, index: number) =>
    written.items.find((other) => item.get('name') && other.get('name')?.text === item.get('name')!.text) ??
    written.items[index];
  if (stored.kind === 'list') {
    const items = stored.items.map((item, index) => withSpeltOutDefaults(item, counterpart(item, index) ?? item));
    return withChildren(stored, items);
  }
  return written.fields.reduce((map, field) => {
    const own = map.get(field.name);
    if (own) return withField(map, field.name, withSpeltOutDefaults(own, field));
    return mayBeDefault(field, stored) ? withField(map, field.name, field) : map;
  }, stored);
}
