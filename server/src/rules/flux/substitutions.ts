// What `postBuild` did in a judged Kustomization, for the rules on variables.
import type { Substitution, Variables } from '../../deploy/flux/post-build';
import { buildsOf, outputOfBuild, substitutionsOfUnit, variablesOfUnit } from '../../deploy/units/builds';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { unitsOf } from '../deploy/units';
import type { ResourceContext } from '../rule';

export interface PostBuild {
  readonly variables: Variables;
  readonly substitutions: readonly Substitution[];
  /** It may deploy further objects. */
  readonly isIncomplete: boolean;
}

export function postBuildsOf(context: ResourceContext): PostBuild[] {
  const { db } = context;
  return unitsOf(context).flatMap((unit) => {
    const variables = db.get(variablesOfUnit, unit);
    if (!variables) return [];
    const builds = db.get(buildsOf, unit);
    const isIncomplete = builds.length === 0 || builds.some((id) => db.get(outputOfBuild, id).isIncomplete);
    return { variables, substitutions: substitutionsOfUnit(db, unit), isIncomplete };
  });
}

/** Where an expression that begins with this text is written within a value or its key. */
export function placeOfExpression(node: Node, opening: string): Span {
  const start = node.keyStart >= 0 && node.name?.includes(opening) ? node.keyStart : node.start;
  const escaped = opening.replace(/\W/g, '\\$&');
  const match = new RegExp(`(?<!\\$)${escaped}${opening.endsWith('}') ? '' : '(?!\\w)[^\\n}]{0,80}\\}?'}`).exec(
    node.source.text.slice(start, node.end),
  );
  return match ? node.source.span(start + match.index, start + match.index + match[0].length) : node.focus;
}
