import { keyTypeOf } from '../../pki/keys';
import { pemIn } from '../../pki/value';
import { combine, renameKey } from '../../text/edit/edits';
import { resourceRule, safeFix } from '../rule';
import { shopSecretExample } from './examples';
import { nameOf, pairsOf, underlineOf, type JudgedPair, type Reporter } from './places';

export const keyMismatch = resourceRule({
  id: 'certificate/key-mismatch',
  severity: 'error',
  summary: 'A private key does not belong to the certificate beside it, or cannot be loaded.',
  why:
    'This is what is left when a certificate is renewed with a new key and only one of the two is replaced. ' +
    'The API server stores the Secret with a warning. The server then fails to start, or an ingress controller falls back to its default certificate.',
  prevents: [
    'private key does not match public key',
    'failed to parse private key',
    'PEM inputs may have been switched',
  ],
  fixes: 'safe',
  kinds: ['Secret', 'Route'],
  example: shopSecretExample('«<<b64 shop.crt>>»', '<<b64 ca.key>>'),
  check: (context) => checkPairs(context, context.once(pairsOf)),
});

export function checkPairs({ report, notChecked }: Reporter, pairs: readonly JudgedPair[]): void {
  for (const { chain, key, verdict } of pairs) {
    const isKnown = chain.certainty === 'known';
    const severity = isKnown ? 'error' : 'warning';
    const [chainName, keyName] = [nameOf(chain), nameOf(key)];
    if (verdict.kind === 'not-checked') {
      notChecked('A private key was not compared with its certificate, whose algorithm is uncommon.');
    } else if (verdict.kind === 'other-key') {
      const [wanted, found] = [verdict.first.publicKey, pemIn(key)?.key];
      const isSameType = wanted?.asymmetricKeyType === found?.asymmetricKeyType;
      const types = isSameType ? '' : `: the key is ${keyTypeOf(found)}, the certificate ${keyTypeOf(wanted)}`;
      const phrase = isSameType
        ? 'private key does not match public key'
        : 'private key type does not match public key type';
      const fault = `The private key in ${keyName} does not belong to ${verdict.first.label} in ${chainName}${types}`;
      const related = [{ at: key.node.key, message: 'The key' }];
      report(underlineOf(chain), `${fault} ("${phrase}").`, { severity, related });
    } else if (verdict.kind === 'swapped') {
      // Renaming leaves the key where it is written.
      const edits = combine(renameKey(chain.node, key.node.name ?? ''), renameKey(key.node, chain.node.name ?? ''));
      const message = `${chainName} holds the private key and ${keyName} the certificate ("PEM inputs may have been switched").`;
      report(chain.node.key, message, { severity, fix: safeFix(`Swap ${chainName} and ${keyName}`, edits) });
    } else if (isKnown && (verdict.kind === 'encrypted-key' || verdict.kind === 'broken-key')) {
      const fault =
        verdict.kind === 'encrypted-key'
          ? 'is encrypted, which Go does not undo'
          : 'is damaged, or is not PKCS#1, PKCS#8 or SEC1';
      report(key.node.key, `The private key in ${keyName} ${fault} ("failed to parse private key").`);
    }
  }
}
