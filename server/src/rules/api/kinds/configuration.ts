// ConfigMaps and Secrets.
import * as forms from '../../../kubernetes/api/names';
import type { Site } from '../../../schema/walk';
import { decodeBase64 } from '../../../values/base64';
import { quote } from '../../../text/wording';
import {
  fieldValueAt,
  hasKnownKeys,
  holdsJson,
  is,
  keysNamed,
  membersOf,
  quoted,
  siteAt,
  UNSET,
  when,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';

const MAX_BYTES = 1024 * 1024;
const ACCOUNT_ANNOTATION = 'kubernetes.io/service-account.name';

const keys = keysNamed(forms.configKey);

function fitsInStorage(plainField: string, encodedField: string): Constraint {
  return (object, validator) => {
    const [plain, encoded] = [object.node.get(plainField), object.node.get(encodedField)];
    const plainBytes = plain?.fields.reduce((sum, { string }) => sum + Buffer.byteLength(string ?? ''), 0) ?? 0;
    const encodedBytes = (encoded?.fields ?? []).reduce(
      (sum, { name, string }) => sum + (plain?.get(name) ? 0 : Buffer.byteLength(string ?? '', 'base64')),
      0,
    );
    if (plainBytes + encodedBytes <= MAX_BYTES || plainBytes + exactBytes(encoded?.fields ?? []) <= MAX_BYTES) return;
    const larger = siteAt(object, plainBytes > encodedBytes ? plainField : encodedField)!;
    validator.refuse('value', larger, `the data must have at most ${MAX_BYTES} bytes`);
  };
}

/** Line breaks in base64 make the quick estimate too high. */
function exactBytes(fields: readonly { string: string | undefined }[]): number {
  return fields.reduce((sum, { string }) => sum + (decodeBase64(string ?? '')?.length ?? 0), 0);
}

const keysAreInOnePlace: Constraint = (configMap, validator) => {
  for (const site of membersOf(siteAt(configMap, 'binaryData'))) {
    const other = configMap.node.at('data', site.node.name!);
    if (!other) continue;
    validator.refuse(
      'duplicate',
      site,
      `the key ${quote(site.node.name!)} is present in both "data" and "binaryData"`,
      {
        at: site.node.key,
        related: [{ at: other.key, message: 'It is also here.' }],
      },
    );
  }
};

const entryOf = (secret: Site, key: string) => siteAt(secret, 'stringData', key) ?? siteAt(secret, 'data', key);

function lacksKey(secret: Site, key: string, validator: Validator): boolean {
  const isInView = (name: string) =>
    hasKnownKeys(secret.node.field(name) ?? secret.node) && !validator.isMisplaced(secret.node, name);
  return !entryOf(secret, key) && hasKnownKeys(secret.node) && isInView('data') && isInView('stringData');
}

function hasKeys(names: readonly string[], which: 'and' | 'or' = 'and'): Constraint {
  return (secret, validator) => {
    const absent = names.filter((key) => lacksKey(secret, key, validator));
    if (absent.length === 0 || (which === 'or' && absent.length < names.length)) return;
    validator.refuse('missing', siteAt(secret, 'type')!, `the Secret's data must have ${quoted(absent, which)}`);
  };
}

function content(key: string, demand: string, isSound: (text: string) => boolean): Constraint {
  return (secret, validator) => {
    const site = entryOf(secret, key);
    const written = site?.node.string;
    const text =
      written !== undefined && site?.parent?.node.name === 'data' ? decodeBase64(written)?.toString() : written;
    if (site && text !== undefined && !isSound(text))
      validator.refuse('value', site, `"${key}" must ${demand}`, { at: site.node.key });
  };
}

const registryLogin = (key: string) => [
  hasKeys([key]),
  content(key, 'hold a JSON object', (text) => holdsJson(text, 'object')),
];

const namesItsAccount: Constraint = (secret, validator) => {
  if (fieldValueAt(secret.node, 'metadata', 'annotations', ACCOUNT_ANNOTATION) !== UNSET) return;
  validator.refuse('missing', siteAt(secret, 'type')!, `the Secret must have the annotation "${ACCOUNT_ANNOTATION}"`);
};

export const configurationTypes: TypeTable = {
  'core.v1.ConfigMap': [{ data: keys, binaryData: keys }, keysAreInOnePlace, fitsInStorage('data', 'binaryData')],
  'core.v1.Secret': [
    { data: keys, stringData: keys },
    fitsInStorage('stringData', 'data'),
    when(is('type', 'kubernetes.io/tls'), hasKeys(['tls.crt', 'tls.key'])),
    when(is('type', 'kubernetes.io/basic-auth'), hasKeys(['username', 'password'], 'or')),
    when(
      is('type', 'kubernetes.io/ssh-auth'),
      hasKeys(['ssh-privatekey']),
      content('ssh-privatekey', 'not be empty', (text) => text !== ''),
    ),
    when(is('type', 'kubernetes.io/dockerconfigjson'), registryLogin('.dockerconfigjson')),
    when(is('type', 'kubernetes.io/dockercfg'), registryLogin('.dockercfg')),
    when(is('type', 'kubernetes.io/service-account-token'), namesItsAccount),
  ],
  'core.v1.ServiceAccount': [],
};
