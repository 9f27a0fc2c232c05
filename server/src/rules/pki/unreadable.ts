import { pemIn } from '../../pki/value';
import { checkEncoding, errorFor } from '../certificate/encoding';
import { judgePairs, nameOf } from '../certificate/places';
import { checkReadable } from '../certificate/unreadable';
import { nodeCertificates, nodeExample } from './examples';
import { useRule } from './use-rule';

export const pkiUnreadable = useRule({
  id: 'pki/unreadable',
  severity: 'error',
  summary: 'A certificate or key file is empty, damaged or holds something else.',
  why: 'A full disk or a crash during a renewal leaves such a file, and the component fails at its next start.',
  prevents: ['failed to find any PEM data', 'data does not contain any valid RSA or ECDSA certificates'],
  example: { certificates: nodeCertificates(), files: nodeExample({ certificate: 'apiserver.pub' }) },
  check(context) {
    const { at, place, key, verifiesTokens } = context.use;
    const keys = key && key.node !== place.node ? [key] : [];
    for (const file of [place, ...keys])
      if (pemIn(file)?.isBlank) context.report(at, `${nameOf(file)} is empty ("${errorFor(file)}").`);
    const places = verifiesTokens ? keys : [place, ...keys];
    checkEncoding(context, places);
    checkReadable(context, places, key ? judgePairs([{ chain: place, key }]) : []);
  },
});
