import type { Certificate } from '../../pki/certificate';
import { dayOf } from '../../pki/dates';
import { isSelfIssued, isSignedBy } from '../../pki/signature';
import type { Verdict } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import type { Database } from '../../project/database';
import { clock, textOf } from '../../project/files';
import { fileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { counted, printable } from '../../text/wording';
import type { Lens } from '../assistant';
import { callsAt, certificatesAt, documentsOf, SIGN_OF_CERTIFICATE } from './find';
import { timeLeft } from './hover';

interface Relation {
  readonly title: string;
  readonly target?: Node | undefined;
}

/** Beyond this many values in one document, only those of caBundles are related to others: the pairs would be too many. */
const MAX_RELATED = 50;

export function lenses(db: Database, file: string): Lens[] {
  if (!SIGN_OF_CERTIFICATE.test(textOf(db, file) ?? '')) return [];
  const now = db.read(clock);
  return documentsOf(db, file).flatMap(({ root }) => {
    const holders = root ? holdersIn(root) : [];
    return holders.flatMap((node): Lens[] => {
      const at = fileRange(node.key);
      const relations = node.name === 'caBundle' ? servedRelations(db, node) : [];
      if (relations.length === 0) relations.push(relationTo(node, holders.length > MAX_RELATED ? [] : holders));
      // An editor would show `$(name)` in a title as an icon.
      const lens = ({ title, target }: Relation) => ({
        at,
        title: printable(title).replaceAll('$(', '$ ('),
        target: target && fileRange(target.key),
      });
      return [{ title: expiryOf(certificatesAt(node), now) }, ...relations].map(lens);
    });
  });
}

function holdersIn(node: Node): Node[] {
  if (node.traits?.aliasOf && node.kind !== 'scalar') return [];
  return certificatesAt(node).length > 0
    ? [node]
    : node.children.filter(({ parent }) => parent === node).flatMap(holdersIn);
}

function expiryOf(certificates: readonly Certificate[], now: number): string {
  const first = certificates.reduce((a, b) => (b.notAfter < a.notAfter ? b : a));
  const when = `${first.label} ${timeLeft(first, now)} (${dayOf(now < first.notBefore ? first.notBefore : first.notAfter)})`;
  return certificates.length > 1 ? `${counted(certificates.length, 'certificate')}; ${when}` : when;
}

function servedRelations(db: Database, bundle: Node): Relation[] {
  const served = callsAt(db, bundle.parent).flatMap((call) => call.served);
  const relations = served.map(({ chain, secret, field }) => ({
    title: `${verbFor(verify(chain, certificatesAt(bundle)))} ${chain[0].label} in ${secret.label}`,
    target: field.node,
  }));
  const isSame = (a: Relation, b: Relation) => a.title === b.title && a.target === b.target;
  return relations.filter((relation) => relations.find((other) => isSame(relation, other)) === relation);
}

function verbFor(verdict: Verdict): string {
  if (verdict.kind === 'trusted') return verdict.path.length > 1 ? 'signs' : 'pins';
  return verdict.kind === 'not-checked' ? 'not checked against' : 'does not sign';
}

function relationTo(node: Node, holders: readonly Node[]): Relation {
  const own = certificatesAt(node);
  const first = own[0]!;
  const others = holders.filter((other) => other !== node);
  const where = (other: Node) => (other.name === undefined ? '' : ` in ${other.name}`);
  const isBelow = (other: Certificate) =>
    !isSelfIssued(other) && !own.includes(other) && own.some((signer) => isSignedBy(other, signer));
  for (const target of others) {
    const signed = certificatesAt(target).find(isBelow);
    if (signed) return { title: `signs ${signed.label}${where(target)}`, target };
  }
  if (isSelfIssued(first))
    return { title: own.length > 1 ? `${own.filter(isSelfIssued).length} self-signed` : 'self-signed' };
  const target = others.find((other) => certificatesAt(other).some((signer) => isSignedBy(first, signer)));
  return { title: `signed by ${first.issuerLabel}${target ? where(target) : ''}`, target };
}
