// The places where the API server calls out over TLS: admission webhooks, conversion webhooks and aggregated APIs.
import { pemOf, type Certificate } from '../../pki/certificate';
import { encoded, pemField, replacePem, type PemField } from '../../pki/value';
import { addField, type Edits } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { REFERENCE_ROWS } from '../references/references';
import { byKind, entriesOf, referringKinds } from '../references/rows';
import type { Resource } from '../resource';

export interface TlsClient {
  /** The map that holds `caBundle` beside `service` or `url`. */
  readonly config: Node;
  readonly bundle: PemField | undefined;
  readonly host?: Host;
  readonly service?: { readonly name: string; readonly namespace: string | undefined; readonly port?: number };
}

/** The name that the certificate must be valid for, and the value that gives it. */
export interface Host {
  readonly name: string;
  readonly node: Node;
}

const ROWS = REFERENCE_ROWS.filter(({ isCalledOverTls }) => isCalledOverTls);
const rowsOf = byKind(ROWS);
/** Only a CRD in v1beta1 has it, and that is refused for its version alone. */
const REMOVED_FIELD = 'webhookClientConfig';
const INJECTING = /(^|\/)(inject-ca-from(-secret)?|inject-apiserver-ca|inject-cabundle)$/;
const SERVICE_HOST = /^([^.]+)\.([^.]+)\.svc(\.cluster\.local\.?)?$/;
const DEFAULT_PORT = 443;

export const TLS_CLIENT_KINDS: readonly string[] = referringKinds(ROWS);

export function tlsClientsOf(resource: Resource): TlsClient[] {
  return (resource.group ? rowsOf(resource) : [])
    .flatMap(({ at }) => entriesOf(at))
    .flatMap((path) => resource.root.select(path.replace(/\.service$/, '')))
    .filter(({ kind, name }) => kind === 'map' && name !== REMOVED_FIELD)
    .map((config) => ({
      config,
      bundle: pemField(config.get('caBundle'), 'base64'),
      ...targetOf(config, config.get('url')),
    }));
}

export function verifiesServer({ config }: TlsClient): boolean {
  const skips = config.get('insecureSkipTLSVerify');
  return !skips || skips.boolean === false;
}

/** Makes these certificates, and nothing else, a client's caBundle. */
export function setBundle({ config, bundle }: TlsClient, certificates: readonly Certificate[]): Edits {
  const field = bundle ?? pemField(config.field('caBundle'), 'base64');
  const text = pemOf(certificates);
  return field ? replacePem(field, text) : addField(config, 'caBundle', encoded(text, 'base64'));
}

/** Whether cert-manager or OpenShift is asked to write the object's caBundles. */
export function asksForInjection({ root }: Resource): boolean {
  const annotations = root.at('metadata', 'annotations');
  if (!annotations) return false;
  return (
    annotations.isUnknown ||
    annotations.fields.some((field) => field.hasUnknownName || (INJECTING.test(field.name) && field.text !== 'false'))
  );
}

/** A bundle in a custom resource, with the Service or https URL that stands beside it or in a mapping above. */
export function clientAround(bundle: PemField, { namespace }: Resource): TlsClient {
  const config = bundle.node.parent!;
  const holders = [config, config.parent, config.parent?.parent].filter((node) => node?.parent !== undefined);
  for (const holder of holders as Node[]) {
    const urls = holder.fields.filter(({ text }) => text.startsWith('https://'));
    if (urls.length > 1) break;
    const target = targetOf(holder, urls[0], namespace);
    if (target.host) return { config, bundle, ...target };
  }
  return { config, bundle };
}

function targetOf(config: Node, url?: Node, ownNamespace?: string): Pick<TlsClient, 'host' | 'service'> {
  const nameNode = config.at('service', 'name');
  const [name, namespace] = [nameNode?.string, config.at('service', 'namespace')?.string ?? ownNamespace];
  if (nameNode && name && namespace) {
    const port = config.at('service', 'port');
    return {
      host: { name: `${name}.${namespace}.svc`, node: nameNode },
      service: { name, namespace, port: port ? port.number : DEFAULT_PORT },
    };
  }
  if (!url?.string?.startsWith('https://') || !URL.canParse(url.text)) return {};
  const { hostname, port } = new URL(url.text);
  const parts = SERVICE_HOST.exec(hostname);
  const service = parts ? { name: parts[1]!, namespace: parts[2]!, port: Number(port || DEFAULT_PORT) } : undefined;
  return { host: { name: hostname.replace(/^\[|\]$/g, ''), node: url }, service };
}
