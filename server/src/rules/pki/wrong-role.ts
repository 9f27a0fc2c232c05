import type { Certificate } from '../../pki/certificate';
import { coversHost, hostOfAddress } from '../../pki/hostnames';
import { certificatesIn } from '../../pki/value';
import { explainFailure, explainWrongName } from '../../pki/verdict';
import { allowsUsage, maySign } from '../../pki/verify';
import { nameOf } from '../certificate/places';
import { nodeCertificates, nodeExample } from './examples';
import { useRule, type UseContext } from './use-rule';

const SERVICE_NAME = 'kubernetes.default.svc';

export const wrongRole = useRule({
  id: 'pki/wrong-role',
  severity: 'error',
  summary: 'A certificate file lacks the usage or the name that its role needs.',
  why:
    "A server needs serverAuth and the addresses that it advertises, a client needs clientAuth, and etcd's peers need both. " +
    "The front proxy's Common Name must be among `--requestheader-allowed-names`. A node that changes its address keeps its old certificate.",
  prevents: [
    'certificate specifies an incompatible key usage',
    'certificate is valid for',
    'is not in the allowed list',
  ],
  example: { certificates: nodeCertificates({ usages: ['clientAuth'] }), files: nodeExample() },
  check(context) {
    const { use, report } = context;
    const { at, place, key, usages = [] } = use;
    const certificates = use.verifiesTokens ? [] : certificatesIn(place);
    const [leaf] = certificates;
    if (!leaf?.isUnderstood) return;
    // A bundle may pin a leaf, but one with a key beside it is there to sign.
    if (!use.usages && use.user && key && !certificates.some(maySign))
      report(at, `${nameOf(place)} must be a CA, but ${leaf.label} is not a certificate authority.`);
    for (const usage of usages.filter((each) => !allowsUsage(leaf, each))) {
      const failure = { kind: 'wrong-usage', certificate: leaf, usage } as const;
      report(at, explainFailure(failure, '', `Its peers refuse ${nameOf(place)}`));
    }
    checkNames(context, leaf);
  },
});

function checkNames({ use, report }: UseContext, leaf: Certificate): void {
  const { at, place, addresses, allowedNames, servesApi } = use;
  const lacks = (host: string) => explainWrongName(nameOf(place), leaf, host);
  for (const host of addresses?.value.split(',').flatMap((address) => hostOfAddress(address) ?? []) ?? []) {
    // Its clients may come through a load balancer, under another name.
    if (!coversHost(leaf, host))
      report(at, lacks(host), { uncertain: true, related: [{ at: addresses!.node, message: 'The address' }] });
  }
  if (servesApi && !coversHost(leaf, SERVICE_NAME)) {
    // Most pods use the Service's address, not its name.
    const hasShorterName = ['kubernetes', 'kubernetes.default'].some((name) => coversHost(leaf, name));
    report(at, lacks(SERVICE_NAME), { severity: hasShorterName ? 'info' : 'warning' });
  }
  if (allowedNames && !allowedNames.value.split(',').includes(leaf.commonName ?? '')) {
    const message = `The Common Name of ${nameOf(place)}, ${leaf.label}, is not among --${allowedNames.name}, so aggregated APIs refuse the API server ("is not in the allowed list").`;
    report(at, message, { related: [{ at: allowedNames.node, message: 'The allowed names' }] });
  }
}
