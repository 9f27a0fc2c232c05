import type { Database } from '../../project/database';
import { builtInKind, builtInType } from '../../schema/pack';
import type { Schema } from '../../schema/schema';
import { ownType } from '../../kubernetes/cluster/own-schemas';
import { schemaSourceOf } from './sources';
import type { TargetRelease } from '../../kubernetes/api/release';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';

/** The schema that an object is decoded with, if its kind is known. Without a scope, CRDs are looked for from its file outwards. */
export function schemaOf(db: Database, resource: Resource, release: TargetRelease, scope?: Scope): Schema | undefined {
  const { apiVersion = '', kind = '' } = resource;
  const builtIn = builtInKind(apiVersion, kind);
  if (builtIn) return ownType(db, resource) ?? builtInType(builtIn.typeName, release.version);
  return schemaSourceOf(db, resource, scope)?.schema ?? ownType(db, resource);
}
