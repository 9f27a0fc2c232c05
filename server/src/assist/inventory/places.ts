// Where a variable is set and read, across inventories, playbooks, roles and templates.
import type { Read } from '../../ansible/jinja/reads';
import { allEnvironments } from '../../ansible/playbooks/environments';
import { looseVarsFiles } from '../../ansible/playbooks/host-layers';
import { noMentions, type Definition, type Mentions } from '../../ansible/readers/mentions';
import { ansibleKindOf, filesOfKind, mentionsOf, projectOf } from '../../ansible/readers/project';
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { fileRange, type FileRange, type Span } from '../../text/source';
import type { Cursor } from '../assistant';

export interface Place {
  readonly name: string;
  readonly at: FileRange;
  /** False where the name could not be told from the text around it. */
  readonly isExact: boolean;
  readonly definition?: Definition;
  readonly read?: Read;
}

/** With the files that may be given with `-e`. */
export function mentionsByFile(db: Database): Map<string, Mentions> {
  const folders = [
    ...db.get(allEnvironments, undefined).flatMap((environment) => environment.folders),
    ...filesOfKind(db, 'playbook').map(folderOf),
  ];
  const loose = [...new Set(folders)].flatMap((folder) => db.get(looseVarsFiles, folder));
  return new Map([
    ...loose.map((path) => [path, db.get(mentionsOf, path)] as const),
    ...[...projectOf(db).files].map(([path, { mentions }]) => [path, mentions] as const),
  ]);
}

export function placesOf(db: Database, name: string): Place[] {
  const places = [...mentionsByFile(db).values()].flatMap((mentions) => placesIn(mentions, (each) => each === name));
  // An alias repeats the place of its anchor.
  return [...new Map(places.map((place) => [`${place.at.file} ${place.at.start}`, place])).values()];
}

export function placeUnder({ db, file, offset }: Cursor): Place | undefined {
  if (!ansibleKindOf(db, file) && filesOfKind(db, 'playbook').length + filesOfKind(db, 'tasks').length === 0)
    return undefined;
  const mentions = mentionsByFile(db).get(file) ?? noMentions();
  return placesIn(mentions, () => true).find(({ at, isExact }) => isExact && at.start <= offset && offset <= at.end);
}

function placesIn({ definitions, reads }: Mentions, isWanted: (name: string) => boolean): Place[] {
  return [
    ...definitions.flatMap((definition) =>
      isWanted(definition.name) ? [{ ...placeOf(definition.name, definition.at), definition }] : [],
    ),
    ...reads.flatMap((read) =>
      read.at && isWanted(read.name) ? [{ ...placeOf(read.name, read.template.spanOf(read.at)), read }] : [],
    ),
  ];
}

/** `span` may hold more than the name: its quotes, or the other words of `a=1 b=2`. */
function placeOf(name: string, span: Span): Place {
  const { source, start, end } = span;
  const words = [...source.text.slice(start, end).matchAll(/[\w.-]+/g)].filter(([word]) => word === name);
  const at = words.length === 1 ? source.span(start + words[0]!.index, start + words[0]!.index + name.length) : span;
  return { name, at: fileRange(at), isExact: words.length === 1 };
}
