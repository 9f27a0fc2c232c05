// Renames the value of a label, on the pods or Services that carry it and in the selectors that pick them.
import { labelValue } from '../../kubernetes/api/names';
import { SERVICES, WORKLOADS } from '../../kubernetes/references/selectors';
import { mayShareNamespace } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { baseName } from '../../project/paths';
import { kubectlDialect } from '../../text/dialects';
import { overlaps } from '../../text/edit/file-edits';
import { renderString } from '../../text/edit/render';
import { fileRange, type FileRange } from '../../text/source';
import type { Field } from '../../text/tree';
import { listed } from '../../text/wording';
import { distinct, type Cursor, type Renaming } from '../assistant';
import { covers } from './cursor';
import { edgesOf, placementsSelecting } from './edges';
import { termsIn } from './labels';
import { placementsAt, type Places } from './navigation';

/** A label or one of an expression's values, up to the value, which has no anchor or tag. */
const WRITTEN_LABEL = /^((?:\S+\s*:\s+)?["']?)([\w.-]+)["']?$/;

export function renameLabel({ db, file, offset }: Cursor, { definitions, uses }: Places): Renaming | undefined {
  const carriers = definitions.flatMap((definition) => {
    const place = { db, file: definition.file, offset: definition.end };
    return placementsAt(place).flatMap((placement) => {
      const { resource } = placement;
      const { labelsOf, keyOf } = resource.kind === 'Service' ? SERVICES : WORKLOADS;
      const label = labelsOf(resource)?.fields.find((field) => covers(field, place));
      return label ? [{ resource, label, keyOf, scope: placement.scopeIn(db) }] : [];
    });
  });
  const label = carriers[0]?.label;
  if (!label) return undefined;
  const written = distinct([...definitions, ...uses]);
  const places = written.flatMap((place): FileRange[] => {
    const [, lead = '', value] = WRITTEN_LABEL.exec(textOf(db, place.file)?.slice(place.start, place.end) ?? '') ?? [];
    const start = place.start + lead.length;
    return value === label.text ? [{ file: place.file, start, end: start + value.length }] : [];
  });
  const own = written.find((place) => overlaps(place, { file, start: offset, end: offset }));
  if (!own) return undefined;

  const scopes = new Set(carriers.map(({ scope }) => scope.name));
  const others = listed([...new Set(unfollowedTerms(db, label, scopes).map((term) => baseName(term.file)))], 'and', 4);
  const holderOf = (text: string) =>
    carriers.flatMap(({ resource, keyOf, scope }) => {
      const match = scope.nearest(keyOf(label.name, text), (other) => mayShareNamespace(other, resource.namespace));
      return match.isDistant ? [] : match.resources;
    })[0];
  return {
    at: places.find((place) => overlaps(place, own)) ?? own,
    isRechecked: true,
    refusal:
      places.length < written.length
        ? `The label "${label.name}" is also set through an alias, a variable or a template.`
        : undefined,
    caveat: others
      ? `A selector in ${others} asks for the old value too, maybe of other objects. It was left as it is.`
      : undefined,
    to(text) {
      if (text === '' || labelValue.fault(text) !== undefined || renderString(text, kubectlDialect) !== text)
        return { refusal: `${JSON.stringify(text)} cannot be the value of a label here.` };
      const holder = text === label.text ? undefined : holderOf(text);
      return holder
        ? { refusal: `${holder.label} has that label already, and would be selected too.` }
        : places.map((place) => ({ ...place, text }));
    },
  };
}

/** The places in these scopes that ask for a label, but of which we cannot tell what they select. */
function unfollowedTerms(db: Database, label: Field, scopes: ReadonlySet<string | undefined>): FileRange[] {
  return placementsSelecting(db, [label.name, label.text])
    .filter((placement) => scopes.has(placement.scopeIn(db).name))
    .flatMap((placement) => {
      const followed = edgesOf(db, placement).filter(({ to }) => to.length > 0);
      return termsIn(placement.resource.root)
        .filter(({ key, value }) => key === label.name && value.text === label.text)
        .map(({ value }) => fileRange(value))
        .filter((term) => !followed.some(({ from }) => overlaps(fileRange(from), term)));
    });
}
