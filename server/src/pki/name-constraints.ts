// Name constraints bind every SAN below a CA, not only the one that a client asks for.
import { canonicalIp, type GeneralName, type NameConstraints } from './general-names';

/** The first name that a CA with these constraints may not sign for. */
export function forbiddenName(
  { permitted, excluded }: NameConstraints,
  names: readonly GeneralName[],
): GeneralName | undefined {
  return names.find((name) => {
    const allowed = permitted.filter(({ type }) => type === name.type);
    const barred = excluded.filter(({ type }) => type === name.type);
    if (isMalformed(name)) return true;
    if (name.type === 'other' || allowed.length + barred.length === 0) return false;
    if (name.type === 'uri' && domainOf(name) === undefined) return true;
    const isBarred = barred.some((constraint) => fallsUnder(name, constraint) || wildcardReaches(name, constraint));
    return isBarred || (allowed.length > 0 && !allowed.some((constraint) => fallsUnder(name, constraint)));
  });
}

/** A DNS name with an empty label or a space. Below a CA with any constraints at all, it fails the chain. */
export function isMalformed({ type, text }: GeneralName): boolean {
  return type === 'dns' && /^\.|\.\.|\.$|[^!-~]/.test(text);
}

function fallsUnder(name: GeneralName, constraint: GeneralName): boolean {
  if (name.type === 'ip') {
    const [address, range] = [name.bytes, constraint.bytes];
    return (
      range.length === 2 * address.length &&
      address.every((byte, i) => ((byte ^ range[i]!) & range[address.length + i]!) === 0)
    );
  }
  const domain = domainOf(name) ?? '';
  if (name.type === 'email' && constraint.text.includes('@'))
    return domain === domainOf(constraint) && localPartOf(name) === localPartOf(constraint);
  const suffix = constraint.text.toLowerCase();
  return suffix === '' || domain === suffix || domain.endsWith(suffix.startsWith('.') ? suffix : `.${suffix}`);
}

/** `*.example.com` could stand for an excluded `shop.example.com`. */
function wildcardReaches(name: GeneralName, constraint: GeneralName): boolean {
  const [own, other] = [name, constraint].map(({ text }) => /^[^.]+(\..+)$/.exec(text.toLowerCase())?.[1]);
  return name.type === 'dns' && name.text.startsWith('*') && own !== undefined && own === other;
}

function domainOf({ type, text }: GeneralName): string | undefined {
  if (type !== 'uri') return text.slice(type === 'email' ? text.lastIndexOf('@') + 1 : 0).toLowerCase();
  const host = URL.canParse(text) ? new URL(text).hostname : '';
  return host === '' || canonicalIp(host) !== undefined ? undefined : host.toLowerCase();
}

function localPartOf({ text }: GeneralName): string {
  return text.slice(0, text.lastIndexOf('@'));
}
