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

export function embeddedBreaches(site: Site): Flaw[] {
  const { node: object, schema } = site;
  const breach = (node: Node, shown: string, form: Pick<NameForm, 'title'>, fault: string | undefined): Flaw[] =>
    fault === undefined
      ? []
      : [{ site: { node, schema, parent: site }, message: `Invalid value: ${shown} is not ${form.title}; ${fault}.` }];
  const header = ['apiVersion', 'kind'].flatMap((name) => {
    const field = object.get(name);
    if (!field)
      return [
        { site, missing: name, message: `Required value: ${nameOf(site)} is an embedded object and lacks "${name}".` },
      ];
    return field.type === 'string' || field.isUnknown
      ? []
      : breach(field, show(field), { title: 'a string' }, `"${name}" must be one`);
  });
  const values = Object.entries(FORMS).flatMap(([path, form]) =>
    object
      .select(path)
      .filter(({ string }) => string !== undefined && (string !== '' || !path.startsWith('metadata')))
      .flatMap((node) => breach(node, show(node), form, form.fault(node.text))),
  );
  const keys = ['labels', 'annotations'].flatMap((map) =>
    (object.at('metadata', map)?.fields ?? [])
      .filter((field) => !field.hasUnknownName)
      .flatMap((field) =>
        breach(
          field,
          `the key ${quote(field.name)}`,
          qualifiedName,
          qualifiedName.fault(map === 'labels' ? field.name : field.name.toLowerCase()),
        ),
      ),
  );
  return [...header, ...values, ...keys];
}
