// Signs in the workspace of which Kubespray an inventory is run with.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { entriesIn, folderAndAbove } from '../../project/folders';
import { isWithin, joinPath } from '../../project/paths';
import { defineQuery, sameData } from '../../project/query';
import { pathsIn } from '../folders';
import { treeOf } from '../yaml';
import { isCheckout } from './own-files';

export interface Pin {
  readonly kind: 'checkout' | 'requirements' | 'image';
  /** The checkout's folder, or the file that names the release. */
  readonly path: string;
  /** Absent for a checkout, a commit or a branch of no release. */
  readonly version?: string;
  readonly isBranch?: boolean;
}

const REQUIREMENTS = ['', 'collections/'].flatMap((at) => [`${at}requirements.yml`, `${at}requirements.yaml`]);
const COLLECTION = 'ansible_collections/kubernetes_sigs/kubespray';
const RUNS_IMAGES =
  /^(Dockerfile|Containerfile|Makefile|Jenkinsfile|[Jj]ustfile|Taskfile|(docker-)?compose|\.gitlab-ci)|\.(sh|mk|Dockerfile)$/;
const IMAGE = /^[^#\n]*?\bkubespray\/kubespray:v?(\d+\.\d+\.\d+)/gm;

/** Those of the surest kind in the nearest folder that has any. A checkout that holds the inventory outranks all. */
export function pinsFor(db: Database, folder: string): readonly Pin[] {
  const folders = folderAndAbove(db, folder);
  const around = folders.find((above) => db.get(isCheckout, above));
  if (around !== undefined) return [{ kind: 'checkout', path: around }];
  let vague: readonly Pin[] = [];
  for (const above of folders) {
    const pins = db.get(pinsIn, above);
    if (pins.some(({ kind, version }) => kind === 'checkout' || version !== undefined)) return pins;
    if (pins.length > 0) vague = pins;
  }
  return vague;
}

const pinsIn = defineQuery(
  'Kubespray pins of a folder',
  (db, folder: string): readonly Pin[] => {
    const checkouts = checkoutsIn(db, folder);
    if (checkouts.length > 0) return checkouts.map((path) => ({ kind: 'checkout', path }));
    const required = REQUIREMENTS.flatMap((name) => requirementsIn(db, `${folder}/${name}`));
    const pinned = required.filter(({ version }) => version !== undefined);
    const images = pinned.length > 0 ? pinned : imagesIn(db, folder);
    return images.length > 0 ? images : required;
  },
  sameData,
);

function checkoutsIn(db: Database, folder: string): string[] {
  const foldersIn = (parent: string) =>
    entriesIn(db, parent).flatMap(({ name, isFolder }) => (isFolder && name !== '.git' ? `${parent}/${name}` : []));
  const gitmodules = textOf(db, `${folder}/.gitmodules`) ?? '';
  const submodules = [...gitmodules.matchAll(/^\s*path *= *(.+?)\s*$/gm)].map(([, path]) => joinPath(folder, path!));
  const children = foldersIn(folder);
  const grandchildren = children.flatMap(foldersIn).filter((path) => /kubespray[^/]*$/i.test(path));
  const collections = ['', 'collections/', '.ansible/collections/'].map((below) => `${folder}/${below}${COLLECTION}`);
  return [...new Set([...submodules, ...children, ...grandchildren, ...collections])].filter(
    (path) => isWithin(folder, path) && db.get(isCheckout, path),
  );
}

function requirementsIn(db: Database, path: string): Pin[] {
  const text = textOf(db, path);
  const root = text?.includes('kubespray') ? treeOf(path, text) : undefined;
  return (root?.get('collections')?.items ?? root?.items ?? []).flatMap((item) => {
    const texts = [item, ...['name', 'src', 'source'].map((key) => item.get(key))].map((node) => node?.text ?? '');
    const address = texts.find((each) => /[./]kubespray\b/.test(each));
    if (address === undefined) return [];
    const written = item.get('version')?.text ?? address.split(',')[1] ?? '';
    const version = /^(?:==\s*|(?:[\w/]+\/)?release-|tags\/)?v?(\d+\.\d+(?:\.\d+)?)$/.exec(written.trim())?.[1];
    return [{ kind: 'requirements', path, version, isBranch: written.includes('release-') }];
  });
}

function imagesIn(db: Database, folder: string): Pin[] {
  const files = [
    ...['', '/scripts', '/hack', '/bin'].flatMap((below) => pathsIn(db, folder + below, RUNS_IMAGES)),
    ...pathsIn(db, `${folder}/.github/workflows`, /\.ya?ml$/),
  ];
  return files.flatMap((path) => {
    const text = textOf(db, path) ?? '';
    return text.includes('kubespray/kubespray:')
      ? [...text.matchAll(IMAGE)].map((match): Pin => ({ kind: 'image', path, version: match[1] }))
      : [];
  });
}
