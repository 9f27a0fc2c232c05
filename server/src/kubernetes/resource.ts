import { defineQuery, sameItems } from '../project/query';
import { interned } from '../util/interning';
import type { Span } from '../text/source';
import type { Node } from '../text/tree';
import { quote } from '../text/wording';
import { isSound, type YamlDocument } from '../text/yaml/document';
import { runTogetherIn } from '../text/yaml/run-together';
import { rememberEach } from '../util/memo';
import { kubernetesDocuments, roleOf } from './classify';

/** One Kubernetes object: as written, as an overlay builds it, or as a cluster holds it. Absent or unknown parts are undefined. */
export class Resource {
  readonly apiVersion: string | undefined;
  /** Empty for the core group. */
  readonly group: string | undefined;
  readonly kind: string | undefined;
  readonly name: string | undefined;
  readonly namespace: string | undefined;

  constructor(
    readonly root: Node,
    /** Its text is broken or a template: it exists, but is not judged and nothing in it is certain. */
    readonly isUnreadable = false,
    private readonly built?: {
      readonly home: string;
      readonly writtenName: string | undefined;
      readonly isHashed?: boolean;
    },
  ) {
    const metadata = root.get('metadata');
    const apiVersion = root.get('apiVersion')?.string;
    const kind = root.get('kind')?.string;
    this.apiVersion = apiVersion && interned(apiVersion);
    this.group = apiVersion && interned(apiVersion, 0, Math.max(0, apiVersion.indexOf('/')));
    this.kind = kind && interned(kind);
    this.name = metadata?.get('name')?.string;
    this.namespace = metadata?.get('namespace')?.string || undefined;
  }

  get file(): string {
    return this.root.source.file;
  }

  /** The name by which files refer to it, before any overlay changes it. */
  get writtenName(): string | undefined {
    return this.built?.writtenName ?? this.name;
  }

  /** The file that deploys it: its own, or its overlay's kustomization. */
  get home(): string {
    return this.built?.home ?? this.file;
  }

  get isBuilt(): boolean {
    return this.built !== undefined;
  }

  /** It is generated, and is deployed with a hash of its content after this name. */
  get isHashed(): boolean {
    return this.built?.isHashed === true;
  }

  get isEncrypted(): boolean {
    return this.root.get('sops')?.kind === 'map';
  }

  get label(): string {
    return labelOf(this);
  }

  /** Where to point at the object as a whole. */
  get location(): Span {
    return (this.root.at('metadata', 'name') ?? this.root.get('kind') ?? this.root).focus;
  }

  annotation(name: string): Node | undefined {
    return this.root.at('metadata', 'annotations', name);
  }
}

/** Such as `Secret "shop/tls"`. */
export function labelOf({
  kind = 'object',
  name,
  namespace,
}: Partial<Pick<Resource, 'kind' | 'name' | 'namespace'>>): string {
  return name === undefined ? kind : `${kind} ${quote(namespace ? `${namespace}/${name}` : name)}`;
}

/** The objects of a tree, with Lists opened. */
export function resourcesInTree(root: Node, isUnreadable = false): Resource[] {
  if (root.kind !== 'map') return [];
  const kind = root.get('kind')?.string;
  const isList = kind === 'List' || (kind?.endsWith('List') && root.field('items') !== undefined);
  return isList
    ? root.select('items[]').flatMap((item) => resourcesInTree(item, isUnreadable))
    : [new Resource(root, isUnreadable)];
}

/** The same document always gives the same objects, so they can serve as keys of queries. */
export const resourcesOf = rememberEach((document: YamlDocument): readonly Resource[] =>
  document.root && roleOf(document) === 'manifest' ? resourcesInTree(document.root, !isReadable(document)) : [],
);

function isReadable(document: YamlDocument): boolean {
  return isSound(document) && !runTogetherIn(document).some(({ separator }) => separator === '---');
}

/** A file's objects as they are written. */
export const writtenResources = defineQuery<string, readonly Resource[]>(
  'written resources',
  (db, path) => {
    const documents = kubernetesDocuments(db, path);
    return documents.length === 1 ? resourcesOf(documents[0]!) : documents.flatMap(resourcesOf);
  },
  sameItems,
);
