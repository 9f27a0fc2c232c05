// Renames an object, a data key, a port, a volume or a label, with all that refers to it.
import { filesOf, isInline, isKustomizationFile } from '../../deploy/kustomize/kustomization';
import { withItsUsers } from '../../deploy/kustomize/usage';
import { deployerOf } from '../../deploy/units/builds';
import { deploymentsUsing, unitsDeploying } from '../../deploy/units/deployments';
import { kubernetesDocuments } from '../../kubernetes/classify';
import { resourcesOf, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { overlaps } from '../../text/edit/file-edits';
import { renderString } from '../../text/edit/render';
import { kubectlDialect } from '../../text/dialects';
import { fileRange, type FileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { parseEmbedded } from '../../text/yaml/embedded';
import { distinct, type Cursor, type Renaming } from '../assistant';
import { covers, cursorAt } from './cursor';
import { everyPlace, placementsAt, type Places } from './navigation';
import { renameLabel } from './rename-label';

/** In quotes or not; a generator's literal goes on with its value. */
const WRITTEN_NAME = /^["']?((?!\d+["']?$)[\w.:-]+)(["']?$|=)/;

export function rename(cursor: Cursor): Renaming | undefined {
  const all = everyPlace(cursor);
  return renameLabel(cursor, all) ?? renameName(cursor, all);
}

function renameName({ db, file, offset }: Cursor, { definitions, uses }: Places): Renaming | undefined {
  const spelled = (place: FileRange) => textOf(db, place.file)?.slice(place.start, place.end) ?? '';
  const [old] = definitions
    .flatMap((place) => WRITTEN_NAME.exec(spelled(place))?.[1] ?? [])
    .sort((a, b) => a.length - b.length);
  if (old === undefined) return undefined;
  const patches = definitions
    .flatMap((place) => objectsNamedAt(db, place))
    .flatMap((object) => mentionsInPatches(db, object, old));
  const written = distinct([...definitions, ...uses, ...patches]);
  // A reference may have more around the name: a namespace, an overlay's prefix or an operator's suffix.
  const places = written.flatMap((place) => {
    const text = spelled(place).replace(/=.*/s, '');
    const [first, last] = [text.indexOf(old, text.indexOf('/') + 1), text.lastIndexOf(old)];
    return first >= 0 && first === last
      ? { file: place.file, start: place.start + first, end: place.start + first + old.length }
      : [];
  });
  const own = written.find((place) => overlaps(place, { file, start: offset, end: offset }));
  const at = own && places.find((place) => overlaps(place, own));
  if (!at) return undefined;
  // Its aliases may name other things.
  const isAnchored = (place: FileRange) =>
    /&\S+\s+$/.test(spelled({ ...place, start: Math.max(0, place.start - 100), end: place.start }));
  return {
    at,
    isRechecked: true,
    refusal:
      places.length < written.length || written.some(isAnchored)
        ? `"${old}" is also named through an alias, a variable or a template.`
        : undefined,
    to: (text) =>
      /^[\w.:-]+$/.test(text) && renderString(text, kubectlDialect) === text
        ? places.map((place) => ({ ...place, text }))
        : { refusal: `${JSON.stringify(text)} cannot be a name here.` },
  };
}

function objectsNamedAt(db: Database, place: FileRange): Resource[] {
  const cursor = cursorAt(db, place);
  return placementsAt(cursor)
    .map(({ resource }) => resource)
    .filter(({ location }) => covers(location, cursor));
}

/** Patches, replacements and generators pick their object by kind and name. */
function mentionsInPatches(db: Database, { kind, file }: Resource, name: string): FileRange[] {
  const kustomizations = withItsUsers(db, file).filter(isKustomizationFile);
  const files = new Set([file, ...kustomizations.flatMap((each) => [each, ...db.get(filesOf, each)])]);
  const deployers = deploymentsUsing(db, file)
    .flatMap((id) => unitsDeploying(db, id))
    .flatMap((unit) => db.get(deployerOf, unit)?.root.select('spec.patches') ?? []);
  const generator = `${kind === 'Secret' ? 'secret' : kind === 'ConfigMap' ? 'configMap' : ''}Generator`;
  const mentions = (node: Node, isInPatch: boolean): Node[] => {
    if (node.kind === 'scalar') {
      const isPatch = isInPatch && node.text.includes(name) && isInline(node);
      return isPatch ? parseEmbedded(node).flatMap(({ root }) => (root ? mentions(root, false) : [])) : [];
    }
    const isOfKind = node.get('kind')?.text === kind || node.parent?.name === generator;
    const own = isOfKind ? (node.at('metadata', 'name') ?? node.get('name')) : undefined;
    return [
      ...(own?.text === name ? [own] : []),
      ...node.children.flatMap((child) => mentions(child, isInPatch || node.name?.startsWith('patches') === true)),
    ];
  };
  const namespace = kubernetesDocuments(db, file)
    .flatMap(resourcesOf)
    .find((each) => each.kind === kind && each.name === name)?.namespace;
  const roots = [...files]
    .flatMap((each) => kubernetesDocuments(db, each).flatMap(({ root }) => root ?? []))
    .filter((root) => !namespace || (root.at('metadata', 'namespace')?.text ?? namespace) === namespace);
  return [...roots, ...deployers].flatMap((root) => mentions(root, false)).map(fileRange);
}
