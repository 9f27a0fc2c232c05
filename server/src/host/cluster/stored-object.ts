// From what the API server sent to the text that rules read. Whatever is private and no rule needs is dropped here.
import type { FieldSet } from '../../kubernetes/cluster/authorship';
import { withoutSchemas, type DefinitionSpec } from '../../kubernetes/cluster/crd-versions';
import { digestOf } from '../../kubernetes/cluster/secret-digest';
import type { ServedKind } from '../../kubernetes/cluster/served-api';
import type { StoredObject } from '../../kubernetes/cluster/snapshot';
import { literalDialect } from '../../text/dialects';
import { renderBlock, renderString, type Data } from '../../text/edit/render';

export interface ApiObject {
  metadata?: {
    name?: string;
    namespace?: string;
    labels?: Record<string, string>;
    managedFields?: {
      manager?: string;
      apiVersion?: string;
      operation?: string;
      subresource?: string;
      fieldsV1?: FieldSet;
    }[];
    annotations?: Record<string, string>;
  };
  data?: Record<string, string>;
  immutable?: boolean;
  spec?: DefinitionSpec;
}

/** These repeat the whole object, a Secret's values included. */
const COPY_OF_OBJECT = /last-applied|kapp\.k14s\.io\/original|objectset\.rio\.cattle\.io\/applied|token-secret\.value/;
const CERTIFICATE_OR_KEY = /\.(crt|pem|cert)$|^(tls|ca)\.key$/;
/** A tag that the dialect does not know makes the value unknown. */
const DROPPED = '!masked ""';

export function toStoredObject({ apiVersion, kind, group }: ServedKind, object: ApiObject): StoredObject {
  const { name = '', namespace, annotations = {}, managedFields = [] } = object.metadata ?? {};
  const kept = Object.entries(annotations).filter(([key]) => !COPY_OF_OBJECT.test(key));
  const metadata = {
    name,
    namespace,
    ...object.metadata,
    managedFields: undefined,
    annotations: kept.length > 0 ? Object.fromEntries(kept) : undefined,
  };
  const managers = JSON.stringify(managedFields.flatMap(({ fieldsV1 }) => fieldsV1 ?? []));
  const trimmed = { apiVersion, kind, ...object, metadata };
  if (kind === 'Secret' && group === '') return { name, namespace, managers, ...withoutPrivateValues(trimmed) };
  const prereleaseWriters = managedFields.flatMap(({ manager = '', apiVersion: used = '' }) =>
    /alpha|beta/.test(used) && used !== apiVersion ? { manager, apiVersion: used } : [],
  );
  if (kind !== 'CustomResourceDefinition')
    return { name, namespace, managers, prereleaseWriters, text: render(trimmed) };
  const outline = render({ ...trimmed, spec: withoutSchemas(object.spec) });
  return { name, namespace, managers, text: `# Shown without its schemas.\n${outline}` };
}

function withoutPrivateValues(secret: ApiObject): Pick<StoredObject, 'text' | 'digests'> {
  const values = Object.entries(secret.data ?? {});
  const lines = values.map(
    ([key, value]) =>
      `  ${renderString(key, literalDialect)}: ${isKept(key, value) ? JSON.stringify(value) : DROPPED}\n`,
  );
  const digests = secret.immutable
    ? Object.fromEntries(values.map(([key, value]) => [key, digestOf(Buffer.from(value ?? '', 'base64'))]))
    : undefined;
  return {
    digests,
    text: [render({ ...secret, data: undefined }), lines.length > 0 ? 'data:\n' : '', ...lines].join(''),
  };
}

/** Certificates and their keys stay for the rules, and are masked wherever the text is shown. */
function isKept(key: string, value: string | null): boolean {
  if (typeof value !== 'string') return false;
  return (
    CERTIFICATE_OR_KEY.test(key) ||
    value === '' ||
    Buffer.from(value.slice(0, 40), 'base64').includes('-----BEGIN CERTIFICATE')
  );
}

function render(object: object): string {
  return `${renderBlock(object as Data, literalDialect, 0)}\n`;
}
