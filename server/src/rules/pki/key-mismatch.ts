import { holdsPublicHalf } from '../../pki/pair';
import { pemIn } from '../../pki/value';
import { checkPairs } from '../certificate/key-mismatch';
import { judgePairs, nameOf } from '../certificate/places';
import { nodeCertificates, nodeExample } from './examples';
import { useRule } from './use-rule';

export const pkiKeyMismatch = useRule({
  id: 'pki/key-mismatch',
  severity: 'error',
  summary: "A key file does not belong to its certificate, or to the service accounts' public key.",
  why:
    'This is what is left when only one file of a pair is renewed, restored or copied from another node. The component does not start; ' +
    'with `sa.pub` and `sa.key` it starts, and refuses every service account token.',
  prevents: ['private key does not match public key', 'invalid bearer token'],
  example: { certificates: nodeCertificates(), files: nodeExample({ key: 'ca.key' }) },
  check(context) {
    const { use, report, notChecked } = context;
    const { at, place, key } = use;
    if (!key) {
      if (use.usages) notChecked('whether a certificate file matches its key, which is out of view or may not be read');
      return;
    }
    const related = [{ at: key.node.key, message: 'The key' }];
    const [name, keyName] = [nameOf(place), nameOf(key)];
    if (use.verifiesTokens) {
      if (holdsPublicHalf(pemIn(place)!, pemIn(key)!) !== false) return;
      const message = `${name} is not the public key of ${keyName}, so every service account token is refused ("invalid bearer token").`;
      return report(at, message, { related });
    }
    const pairs = judgePairs([{ chain: place, key }]);
    checkPairs(context, pairs);
    const verdict = pairs[0]?.verdict;
    if (verdict?.kind !== 'wrong-order') return;
    const message = `${name} must start with ${verdict.owner.label}, which ${keyName} belongs to ("private key does not match public key").`;
    // During a rotation a CA file holds two CAs, and its key may be that of either.
    if (place.holds === 'chain') report(at, message, { related });
  },
});
