import type { Database } from '../project/database';
import { builtInKind, builtInType } from '../schema/pack';
import type { Schema } from '../schema/schema';
import { ownType } from './cluster/own-schemas';
import type { TargetRelease } from './release';
import type { Resource } from './resource';

/** The schema that an object is decoded with, if its kind is known. */
export function schemaOf(db: Database, resource: Resource, release: TargetRelease): Schema | undefined {
  const { apiVersion = '', kind = '' } = resource;
  const builtIn = builtInKind(apiVersion, kind);
  return ownType(db, resource) ?? (builtIn && builtInType(builtIn.typeName, release.version));
}
