import { writtenVariables } from '../../ansible/variables/precedence';
import { setBundle } from '../../kubernetes/tls/bundle-edits';
import { certificatesWithin, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import { supersededIn } from '../../pki/rotation';
import { certificatesIn } from '../../pki/value';
import { verify } from '../../pki/verify';
import { settingsFor } from '../../project/settings';
import { inventoryRule, type InventoryContext } from '../ansible/inventory-rule';
import { unsafeFix } from '../rule';
import { withReplaced } from '../webhook/bundle-fixes';
import { shopCertificates } from './examples';
import { reportExpired } from './expired';
import { reportExpiring } from './expiring';
import { lifetimesIn } from './lifetimes';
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
      for (const lifetime of lifetimesIn({ db, settings: settingsFor(db, place.node.source.file) }, [place])) {
        reportExpired(context, lifetime, () => ({}));
        reportExpiring(context, lifetime);
      }
      if (place.holds === 'bundle') checkReplaced(context, place, places.slice(0, MAX_COMPARED));
    }
  },
});

function checkReplaced({ report }: InventoryContext, place: CertificatePlace, all: readonly CertificatePlace[]): void {
  const anchors = certificatesIn(place);
  const verifierOf = (witness: CertificatePlace, among: readonly CertificatePlace[]) =>
    among.find(
      (other) => other.holds === 'bundle' && verify(certificatesIn(witness), certificatesIn(other)).kind === 'trusted',
    );
  // One variable may well hold another CA for each group.
  const namesakes = all.filter(({ node }) => node.name === place.node.name);
  const witness = all.find((other) => supersededIn(anchors, certificatesIn(other)) && !verifierOf(other, namesakes));
  if (!witness) return;
  const [name, fresh] = [nameOf(place), verifierOf(witness, all)];
  const message = `The CA ${supersededIn(anchors, certificatesIn(witness))!.label} in ${name} has the right name but another key than that of ${nameOf(witness)}. It seems to be from before a rotation ("certificate signed by unknown authority").`;
  const target = { config: place.node, bundle: place };
  report(underlineOf(place), message, {
    related: [{ at: witness.node.key, message: 'From the new CA' }],
    fix:
      fresh &&
      unsafeFix(
        `Replace it with the CA in ${nameOf(fresh)}`,
        setBundle(target, withReplaced(anchors, certificatesIn(fresh))),
      ),
  });
}
