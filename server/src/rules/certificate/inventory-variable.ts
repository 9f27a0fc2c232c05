import { writtenVariables } from '../../ansible/variables/precedence';
import { certificatesWithin, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import { pemOf } from '../../pki/certificate';
import { explainSuperseded, supersededIn, withReplaced } from '../../pki/rotation';
import { certificatesIn, replacePem } from '../../pki/value';
import { verifies } from '../../pki/verify';
import { settingsFor } from '../../project/settings';
import { inventoryRule, type InventoryContext } from '../ansible/inventory-rule';
import { unsafeFix } from '../rule';
import { shopCertificates } from './examples';
import { lifetimesIn, reportLifetime } from './lifetimes';
import { isRetired, nameOf, underlineOf } from './places';

/** Past this many, an inventory holds a certificate for each host, and comparing all would take quadratic time. */
const MAX_COMPARED = 50;

export const inventoryVariable = inventoryRule({
  id: 'certificate/inventory-variable',
  severity: 'warning',
  summary: 'A certificate in an inventory variable has expired, expires soon, or is a CA that has been replaced.',
  why:
    'Playbooks copy such a variable to every node unchecked. A CA counts as replaced when another variable holds a newer CA of its name ' +
    'with another key, or a certificate which that one signed.',
  prevents: ['certificate has expired or is not yet valid', 'certificate signed by unknown authority'],
  fixes: 'unsafe',
  example: {
    certificates: shopCertificates({ toDay: -30 }),
    files: {
      'inventory.ini': `
        [web]
        web1`,
      'group_vars/all.yml': `
        «registry_certificate»: |
          <<pem shop.crt>>`,
    },
  },
  check(context) {
    const { db, inventory } = context;
    const places = db
      .get(writtenVariables, inventory)
      .flatMap((variable) => certificatesWithin(variable))
      .filter((place) => certificatesIn(place).length > 0 && !isRetired(place))
      .map((place): CertificatePlace => (certificatesIn(place)[0]!.isCa ? place : { ...place, holds: 'chain' }));
    for (const place of places) {
      const settings = settingsFor(db, place.node.source.file);
      for (const lifetime of lifetimesIn({ db, settings }, [place])) reportLifetime(context.report, lifetime);
      if (place.holds === 'bundle') checkReplaced(context, place, places.slice(0, MAX_COMPARED));
    }
  },
});

function checkReplaced({ report }: InventoryContext, place: CertificatePlace, all: readonly CertificatePlace[]): void {
  const anchors = certificatesIn(place);
  const verifierOf = (chain: CertificatePlace, among: readonly CertificatePlace[]) =>
    among.find((other) => other.holds === 'bundle' && verifies(certificatesIn(chain), certificatesIn(other)));
  // One variable may well hold another CA for each group.
  const namesakes = all.filter(({ node }) => node.name === place.node.name);
  const newer = all.find((other) => supersededIn(anchors, certificatesIn(other)) && !verifierOf(other, namesakes));
  if (!newer) return;
  const old = supersededIn(anchors, certificatesIn(newer))!;
  const fresh = verifierOf(newer, all);
  const edits = fresh && replacePem(place, pemOf(withReplaced(anchors, certificatesIn(fresh))));
  report(underlineOf(place), explainSuperseded(old, nameOf(place), nameOf(newer)), {
    related: [{ at: newer.node.key, message: 'From the new CA' }],
    fix: fresh && unsafeFix(`Replace it with the CA in ${nameOf(fresh)}`, edits),
  });
}
