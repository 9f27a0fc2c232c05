import { allKnownNames } from '../../ansible/kubespray/catalog/catalog';
import { isInKubesprayInventory } from '../../ansible/kubespray/target';
import { isMagicVariable } from '../../ansible/playbooks/host-state';
import { allUnseenRoles } from '../../ansible/playbooks/playbook-run';
import { projectOf } from '../../ansible/readers/project';
import { ansibleYaml } from '../../ansible/yaml';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { listed, quote } from '../../text/wording';
import type { Cursor, Renaming } from '../assistant';
import { mentionsByFile, placesOf, placeUnder, type Place } from './places';

/** Words that Jinja or YAML would not read as a name. */
const RESERVED = /^(and|or|not|in|is|if|else|true|false|none|null|yes|no|on|off|item|loop|lookup|query|range)$/i;

export function renamingAt(cursor: Cursor): Renaming | undefined {
  const { db } = cursor;
  const { name, at } = placeUnder(cursor) ?? {};
  if (name === undefined || !at) return undefined;
  const places = placesOf(db, name);
  return {
    at,
    refusal: obstacleTo(db, name, places),
    caveat: caveatOf(db),
    to(newName) {
      if (!/^[a-z_]\w*$/i.test(newName) || RESERVED.test(newName) || isMagicVariable(newName))
        return { refusal: `${quote(newName)} cannot be the name of a variable.` };
      // A local name of a template would capture it.
      const isCaptured = places.some(({ read }) =>
        read?.template.text.match(/\{%.*?%\}/gs)?.some((tag) => tag.match(/\w+/g)?.includes(newName)),
      );
      if (newName !== name && (placesOf(db, newName).length > 0 || isCaptured || isKubesprays(db, newName, places)))
        return { refusal: `${quote(newName)} is in use already.` };
      return places.map((place) => ({ ...place.at, text: newName }));
    },
  };
}

function obstacleTo(db: Database, name: string, places: readonly Place[]): string | undefined {
  if (isMagicVariable(name)) return `Ansible itself knows ${name} by this name.`;
  if (isKubesprays(db, name, places)) return `Kubespray reads ${name} by this name.`;
  if (!places.some(({ definition }) => definition))
    return `Nothing in the workspace sets ${name}, so it comes from elsewhere.`;
  if (places.some(({ definition }) => definition?.isLoopVariable)) return `${name} is the variable of a loop.`;
  const inexact = places.find(({ isExact }) => !isExact);
  if (inexact) return `${pathInRoot(db, inexact.at.file)} has ${name} in a form that cannot be renamed.`;
  const holdsName = (text = '') => text.match(/\w+/g)?.includes(name);
  const isBroken = (path: string) =>
    projectOf(db).files.get(path)?.kind !== 'template' &&
    /\.ya?ml$|_vars\//.test(path) &&
    db.get(ansibleYaml, path).isOpaque;
  const broken = [...mentionsByFile(db)].find(
    ([path, { templates }]) =>
      templates.some(({ body, text }) => !body && holdsName(text)) || (isBroken(path) && holdsName(textOf(db, path))),
  );
  return broken && `${pathInRoot(db, broken[0])} mentions ${name} and cannot be parsed.`;
}

function isKubesprays(db: Database, name: string, places: readonly Place[]): boolean {
  return places.some(({ at }) => isInKubesprayInventory(db, at.file)) && allKnownNames().has(name);
}

function caveatOf(db: Database): string | undefined {
  const roles = allUnseenRoles(db);
  const hasVault = [...mentionsByFile(db).keys()].some((path) => textOf(db, path)?.startsWith('$ANSIBLE_VAULT'));
  const unseen = [
    ...(hasVault ? ['encrypted files'] : []),
    ...(roles.length > 0 ? [`roles that are not in the workspace (${listed(roles, 'and', 3)})`] : []),
  ];
  return unseen.length > 0 ? `The variable was not renamed in ${listed(unseen)}.` : undefined;
}
