// Objects from which a controller makes others. They stand in for what they make.
import { builtInKindsNamed } from '../../schema/pack';
import type { Node } from '../../text/tree';
import { remember, rememberEach } from '../../util/memo';
import type { Resource } from '../resource';
import { podTemplateOf } from '../workloads/pods';
import { byKind, entriesOf, kindsIn, referringKinds, type OutputRow } from './rows';
import { SUBJECTS } from './table';

export interface Output {
  readonly row: OutputRow;
  readonly kind: string;
  /** What supplies the name. */
  readonly node: Node;
  /** It may hold placeholders. */
  readonly name: string;
  readonly isUnknownName: boolean;
}

const ROWS = SUBJECTS.flatMap(({ outputs = [] }) => outputs);
const rowsOf = byKind(ROWS);
const NO_OUTPUTS: readonly Output[] = [];

export function outputsOf(creator: Resource): readonly Output[] {
  return rowsOf(creator).length === 0 ? NO_OUTPUTS : keptOutputsOf(creator);
}

const keptOutputsOf = rememberEach((creator: Resource) =>
  rowsOf(creator).flatMap((row) => {
    const { makes, nameAt, names = '*', when } = row;
    if (when && !when(creator)) return [];
    const path = entriesOf(nameAt).find((each) => creator.root.select(each).length > 0);
    if (path === undefined) return [];
    const patterns = typeof names === 'string' ? entriesOf(names) : [names(creator)];
    return creator.root.select(path).flatMap((node) =>
      patterns.flatMap((pattern) => {
        const [name, isUnknownName] = [pattern.replace('*', () => node.text), node.isUnknown || pattern.includes('${')];
        return entriesOf(typeof makes === 'string' ? makes : makes(node)).map((kind) => ({
          row,
          kind,
          node,
          name,
          isUnknownName,
        }));
      }),
    );
  }),
);

/** The keys of the Secret or ConfigMap that is made from an object, whatever its name; undefined if there may be more. */
export const outputKeysOf = (creator: Resource): readonly string[] | undefined => rowsOf(creator)[0]?.keys?.(creator);

export const OWNING_KINDS = referringKinds(ROWS.filter(({ owns }) => owns));

/** The custom kinds that make objects of a kind. */
export const kindsCreating = remember((made): readonly string[] => {
  const creators = referringKinds(
    ROWS.filter(({ makes }) => typeof makes === 'string' && entriesOf(makes).includes(made)),
  );
  return creators.filter((kind) => builtInKindsNamed(kind).length === 0);
});

/** The known names of the objects of a kind that are made from others, each with the one from which it is made. */
export function namesMadeOf(kind: string, objectsOf: (kind: string) => readonly Resource[]) {
  return kindsCreating(kind)
    .flatMap(objectsOf)
    .flatMap((resource) =>
      outputsOf(resource).flatMap((output) =>
        output.kind === kind && !output.isUnknownName ? { resource, name: output.name } : [],
      ),
    );
}

const PASSIVE = SUBJECTS.flatMap(({ passive }) => (passive ? kindsIn(passive) : []));

/** Whether an operator may make objects from it of which the table knows nothing. */
export function isOpaque(resource: Resource): boolean {
  const { kind = '', group = '' } = resource;
  const isBuiltIn = builtInKindsNamed(kind).length > 0 && (!group.includes('.') || group.endsWith('.k8s.io'));
  const isPassive = PASSIVE.some(
    (each) => (each.group ?? group) === group && (each.kind === kind || each.kind === '*'),
  );
  return !isBuiltIn && !isPassive && !podTemplateOf(resource);
}
