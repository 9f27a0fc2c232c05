// What a repository may ask helm and git for. Its text becomes an argument only after it has passed here.
import { withoutCredentials } from '../../deploy/sources/addresses';
import { quote } from '../../text/wording';

/** Any other scheme would make git start `git-remote-SCHEME`, or helm a plugin. */
const SCHEMES = { http: ['https', 'http'], oci: ['oci'], git: ['https', 'http', 'ssh', 'git'] };
const HOST = String.raw`(?:\w[\w.-]*|\[[\da-fA-F:]+\])`;
const URL_FORM = new RegExp(String.raw`^([a-z]+)://(?:\w[^/\\?#]*@|:[^/\\?#]*@)?(${HOST}(?::\d+)?)(?:[/?].*)?$`);
const SCP_FORM = new RegExp(String.raw`^\w[\w.-]*@(${HOST}):[\w/~].*$`);

/** The host of an address, with its port. Throws if the address must not be used. */
export function checkedHost(url: string | undefined, source: keyof typeof SCHEMES): string {
  if (url === undefined) throw new Error('its source is not in this repository, or its address is filled in later');
  const [, scheme = '', host] = URL_FORM.exec(url) ?? [];
  const found = SCHEMES[source].includes(scheme) ? host : source === 'git' ? SCP_FORM.exec(url)?.[1] : undefined;
  if (found === undefined || /[\s\p{Cc}]|\$\{|\{\{/u.test(url))
    throw new Error(`it is refused, as its address is no plain ${SCHEMES[source].join(' or ')} address`);
  return found;
}

const FORMS = {
  'chart name': /^\w[\w.+/-]*$/,
  'version range': /^(?!-)[\w.+*^~<>=!|, -]*$/,
  'git revision': /^(?![-+])[^\s\p{Cc}~^:?*[\\]*$/u,
  tag: /^\w[\w.+-]*$/,
  digest: /^sha256:[\da-f]{64}$/,
};

export function checked(what: keyof typeof FORMS, text: string): string {
  if (FORMS[what].test(text) && !text.includes('..')) return text;
  throw new Error(`it is refused, as ${quote(withoutCredentials(text))} is no ${what}`);
}

/** A program's complaint may repeat any part of an address, also decoded. */
export function withoutSecretsOf(url: string, text: string): string {
  const [, login = '', query = ''] = /^(?:[^/]*\/\/(.*)@)?[^?]*(?:\?(.*))?$/s.exec(url) ?? [];
  const parameters = query.split('&').filter((parameter) => !/^(ref|version|timeout|submodules)=/.test(parameter));
  const secrets = [login.slice(login.indexOf(':') + 1), ...parameters.map((each) => each.slice(each.indexOf('=') + 1))]
    .flatMap((secret) => [secret, new URLSearchParams(`_=${secret}`).get('_')!])
    .filter(({ length }) => length > 3);
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text.replace(/\/\/[^\s/"']*@/g, '//'));
}
