// Editor services on the variables of Flux's `postBuild`.
import { VARIABLE_NAME, type Variables } from '../../deploy/flux/post-build';
import { substitutionsOfUnit, variablesOfUnit } from '../../deploy/units/builds';
import { deploymentsUsing, nameOfDeployment, unitsDeploying } from '../../deploy/units/deployments';
import type { UnitId } from '../../deploy/units/ids';
import { rootsOfWorkspace } from '../../deploy/units/roots';
import { unitsFrom } from '../../deploy/units/tree';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { overlaps } from '../../text/edit/file-edits';
import { lineEnd, lineStart } from '../../text/lines';
import { shownText } from '../../text/redactor';
import { fileRange, type FileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { escapeMarkdown } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { distinct, type Assistant, type Cursor, type Renaming } from '../assistant';

/** A variable as one Kustomization has it. */
interface Binding {
  readonly variables: Variables;
  /** Its definition, if any, and its uses. */
  readonly places: readonly FileRange[];
  /** Every use was found in the text. */
  readonly isWhole: boolean;
}

const OPENING = String.raw`(?<!\$)\$\{#?`;

export const variableAssistant: Assistant = {
  hover(cursor) {
    const use = useAt(cursor);
    const clusters = use ? groupBy(clustersOf(cursor), ({ cluster }) => cluster) : undefined;
    if (!use || !clusters?.size) return undefined;
    const rows = [...clusters].flatMap(([cluster, units]) =>
      units.map(({ label, variables }) => {
        const place = escapeMarkdown(units.length > 1 ? `${cluster}, ${label}` : cluster);
        return `- ${place}: ${escapeMarkdown(valueOf(variables, use.name))}`;
      }),
    );
    return { at: use.at, markdown: [`**${escapeMarkdown(use.name)}**\n`, ...rows].join('\n') };
  },
  definition(cursor) {
    const use = useAt(cursor);
    if (!use) return [];
    return distinct(clustersOf(cursor).flatMap(({ variables }) => definitionOf(cursor.db, variables, use.name) ?? []));
  },
  references: (cursor) => distinct(bindingsAt(cursor).flatMap(({ places }) => places)),
  complete(cursor) {
    const use = useAt(cursor);
    if (!use) return [];
    const definitions = clustersOf(cursor).flatMap(({ variables }) =>
      [...variables.definitions.keys()].map((name) => ({ name, value: valueOf(variables, name) })),
    );
    const closing = /^[}:=/#%^,]/.test(textOf(cursor.db, cursor.file)!.slice(use.at.end, use.at.end + 1)) ? '' : '}';
    return [...groupBy(definitions, ({ name }) => name)].map(([name, own]) => ({
      label: name,
      text: name + closing,
      kind: 'variable',
      detail: [...new Set(own.map(({ value }) => value))].join(', '),
      replaces: use.at,
    }));
  },
  rename,
};

function wordAt({ db, file, offset }: Cursor): { at: FileRange; name: string; before: string } {
  const text = textOf(db, file) ?? '';
  const head = text.slice(Math.max(lineStart(text, offset), offset - 200), offset);
  const typed = /\w*$/.exec(head)![0];
  const name = typed + /^\w*/.exec(text.slice(offset, lineEnd(text, offset)))![0];
  const start = offset - typed.length;
  return { at: { file, start, end: start + name.length }, name, before: head.slice(0, head.length - typed.length) };
}

function useAt(cursor: Cursor) {
  const word = wordAt(cursor);
  return new RegExp(`${OPENING}$`).test(word.before) ? word : undefined;
}

/** The variables that are filled into a file, once for each Kustomization that deploys it. */
function clustersOf({ db, file }: Cursor): { cluster: string; label: string; variables: Variables }[] {
  return deploymentsUsing(db, file).flatMap((id) =>
    unitsDeploying(db, id).flatMap((unit) => {
      const variables = db.get(variablesOfUnit, unit);
      const label = unit.slice(unit.lastIndexOf(' ') + 1);
      return variables ? { cluster: db.get(nameOfDeployment, id), label, variables } : [];
    }),
  );
}

function valueOf({ definitions, values, isOpen }: Variables, name: string): string {
  const definition = definitions.get(name);
  if (definition && values.has(name)) return shownText(definition).replaceAll('\n', '') || '(empty)';
  return definition ? '(secret or out of view)' : isOpen ? '(not in view)' : '(not set)';
}

function definitionOf(db: Database, { definitions }: Variables, name: string): FileRange | undefined {
  const node = definitions.get(name);
  // A generator's literal has no key of its own.
  return node?.name === name ? namesIn(db, node, `\\b${name}(?=["']?\\s*[:=])`, name)[0] : undefined;
}

function namesIn(db: Database, node: Node, pattern: string, name: string): FileRange[] {
  const { file, start } = fileRange(node.key);
  const text = textOf(db, file)?.slice(start, fileRange(node).end) ?? '';
  return [...text.matchAll(new RegExp(pattern, 'g'))].map(({ index, 0: match }) => {
    const end = start + index + match.length;
    return { file, start: end - name.length, end };
  });
}

function bindingIn(db: Database, unit: UnitId, name: string): Binding[] {
  const variables = db.get(variablesOfUnit, unit);
  if (!variables) return [];
  const uses = substitutionsOfUnit(db, unit)
    .filter((substitution) => substitution.variables.some((variable) => variable.name === name))
    .map(({ at }) => namesIn(db, at.traits?.aliasOf ?? at, `${OPENING}${name}\\b`, name));
  const definition = definitionOf(db, variables, name);
  const isDefinedOutOfView = variables.definitions.has(name) ? !definition : variables.isOpen;
  const isWhole = !isDefinedOutOfView && uses.every((places) => places.length > 0);
  return [{ variables, places: [...(definition ? [definition] : []), ...uses.flat()], isWhole }];
}

/** Kustomizations that share a definition or a use have the same variable, in whatever cluster. */
function bindingsAt(cursor: Cursor): Binding[] {
  const { db } = cursor;
  const { at, name } = wordAt(cursor);
  if (!VARIABLE_NAME.test(name)) return [];
  const all = db
    .get(rootsOfWorkspace, '')
    .flatMap(({ entry }) => unitsFrom(entry))
    .flatMap(({ id }) => bindingIn(db, id, name));
  const keyOf = ({ file, start }: FileRange) => `${start} ${file}`;
  const byPlace = groupBy(
    all.flatMap((binding) => binding.places.map((place) => ({ place, binding }))),
    ({ place }) => keyOf(place),
  );
  const joined = new Set(all.filter(({ places }) => places.some((place) => overlaps(place, at))));
  for (const { places } of joined) {
    for (const key of places.map(keyOf)) {
      for (const { binding } of byPlace.get(key) ?? []) joined.add(binding);
      byPlace.delete(key);
    }
  }
  return [...joined];
}

function rename(cursor: Cursor): Renaming | undefined {
  const bindings = bindingsAt(cursor);
  if (bindings.length === 0) return undefined;
  const { at, name: old } = wordAt(cursor);
  return {
    at,
    isRechecked: true,
    refusal: bindings.every(({ isWhole }) => isWhole) ? undefined : `"${old}" is also defined or used out of view.`,
    to(text) {
      if (!VARIABLE_NAME.test(text))
        return { refusal: 'A variable has letters, digits and "_", and starts with no digit.' };
      if (bindings.some(({ variables }) => variables.definitions.has(text)))
        return { refusal: `"${text}" is defined already.` };
      return distinct(bindings.flatMap(({ places }) => places)).map((place) => ({ ...place, text }));
    },
  };
}
