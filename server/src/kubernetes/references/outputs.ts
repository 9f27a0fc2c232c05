// Objects from which a controller makes others. They stand in for what they make.
import { builtInKindsNamed } from '../../schema/pack';
import type { Node } from '../../text/tree';
import { remember } from '../../util/memo';
import type { Resource } from '../resource';
import { byKind, entriesOf, kindsIn } from './rows';
import { SUBJECTS } from './table';

export interface Output {
  readonly kind: string;
  /** What supplies the name. */
  readonly node: Node;
  /** It may hold placeholders. */
  readonly name: string;
  readonly isUnknownName: boolean;
}

const ROWS = SUBJECTS.flatMap(({ outputs = [] }) => outputs);
const rowsOf = byKind(ROWS);
const outputsByResource = new WeakMap<Resource, readonly Output[]>();

export function outputsOf(maker: Resource): readonly Output[] {
  let outputs = outputsByResource.get(maker);
  if (outputs) return outputs;
  outputs = rowsOf(maker).flatMap(({ makes, nameAt, names = '*', when }) => {
    if (when && !when(maker)) return [];
    const places = entriesOf(nameAt).map((path) => maker.root.select(path));
    const patterns = typeof names === 'string' ? entriesOf(names) : [names(maker)];
    return (places.find((nodes) => nodes.length > 0) ?? []).flatMap((node) =>
      patterns.flatMap((pattern) => {
        const [name, isUnknownName] = [pattern.replace('*', () => node.text), node.isUnknown || pattern.includes('${')];
        return entriesOf(makes).map((kind) => ({ kind, node, name, isUnknownName }));
      }),
    );
  });
  if (outputs.length > 0) outputsByResource.set(maker, outputs);
  return outputs;
}

/** The custom kinds that make objects of a kind. */
export const kindsCreating = remember((made): readonly string[] => {
  const makers = ROWS.filter(({ makes }) => entriesOf(makes).includes(made)).flatMap(({ from }) => kindsIn(from));
  return [...new Set(makers.map(({ kind }) => kind))].filter((kind) => builtInKindsNamed(kind).length === 0);
});
