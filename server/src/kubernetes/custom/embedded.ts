// What the server asks of an object inside a custom resource (`x-kubernetes-embedded-resource`).
import { nameOf, type Site } from '../../schema/walk';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { dns1035Label, dnsLabel, labelValue, pathSegment, qualifiedName, type NameForm } from '../api/names';

const GROUP_VERSION: NameForm = {
  title: 'a version, with or without a group',
  fault: (text) => (text === '' ? 'it is empty' : text.split('/').length > 2 ? 'it has more than one "/"' : undefined),
};
const KIND: NameForm = { title: 'a kind', fault: (text) => dns1035Label.fault(text.toLowerCase()) };
const FORMS = {
  apiVersion: GROUP_VERSION,
  kind: KIND,
  'metadata.name': pathSegment,
  'metadata.namespace': dnsLabel,
  'metadata.labels.*': labelValue,
};

interface Flaw {
  readonly site: Site;
  readonly message: string;
  readonly missing?: string;
}

export function embeddedViolations(site: Site): Flaw[] {
  const { node: object, schema } = site;
  const flaws: Flaw[] = [];
  const invalid = (node: Node, shown: string, title: string, fault: string | undefined) => {
    if (fault === undefined) return;
    flaws.push({ site: { node, schema, parent: site }, message: `Invalid value: ${shown} is not ${title}; ${fault}.` });
  };
  for (const name of ['apiVersion', 'kind']) {
    const field = object.get(name);
    const message = `Required value: ${nameOf(site)} is an embedded object and lacks "${name}".`;
    if (!field) flaws.push({ site, missing: name, message });
    else if (field.type !== 'string' && !field.isUnknown)
      invalid(field, show(field), 'a string', `"${name}" must be one`);
  }
  for (const [path, form] of Object.entries(FORMS)) {
    for (const node of object.select(path)) {
      const isUnset = node.string === undefined || (node.string === '' && path.startsWith('metadata'));
      if (!isUnset) invalid(node, show(node), form.title, form.fault(node.text));
    }
  }
  for (const map of ['labels', 'annotations']) {
    for (const field of object.at('metadata', map)?.fields ?? []) {
      const key = map === 'labels' ? field.name : field.name.toLowerCase();
      if (!field.hasUnknownName)
        invalid(field, `the key ${quote(field.name)}`, qualifiedName.title, qualifiedName.fault(key));
    }
  }
  return flaws;
}
