import type { Database } from '../project/database';
import { builtInKind, builtInType } from '../schema/pack';
import type { Schema } from '../schema/schema';
import type { TargetRelease } from './release';
import type { Resource } from './resource';

/** The schema that an object is decoded with, if its kind is known. */
export function schemaOf(_db: Database, { apiVersion = '', kind = '' }: Resource, release: TargetRelease): Schema | undefined {
  const builtIn = builtInKind(apiVersion, kind);
  return builtIn && builtInType(builtIn.typeName, release.version);
}
