import type { Node } from '../../text/tree';
import type { Resource } from '../resource';

/** The names of a CRD's versions. In v1beta1 a lone `version` may stand for the list. */
export function versionNamesOf({ root }: Resource): Node[] {
  const listed = root.select('spec.versions[].name');
  return listed.length > 0 ? listed : root.select('spec.version');
}

export function isServed(versionName: Node): boolean {
  return versionName.name === 'version' || versionName.parent?.get('served')?.boolean !== false;
}

/** The versions in which the cluster has ever stored a CRD's objects. */
export function storedVersionsOf({ root }: Resource): Node[] {
  return root.select('status.storedVersions[]');
}

export interface DefinitionSpec {
  readonly versions?: readonly object[];
}

/** The schemas are nearly all of a CRD's size. */
export function withoutSchemas(spec: DefinitionSpec | undefined): object {
  return {
    ...spec,
    validation: undefined,
    versions: spec?.versions?.map((version) => ({ ...version, schema: undefined })),
  };
}
