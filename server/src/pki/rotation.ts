import { namesakeWithOtherKey, type Certificate } from './certificate';
import { isSelfIssued } from './signature';
import { verify } from './verify';

/**
 * The CA of a bundle that has been replaced, as another chain shows: that was signed under the same name with another
 * key, or is a CA of that name, with another key, that is no older.
 */
export function supersededIn(bundle: readonly Certificate[], chain: readonly Certificate[]): Certificate | undefined {
  const [first] = chain;
  if (!first || !isSelfIssued(first)) {
    const verdict = verify(chain, bundle);
    return verdict.kind === 'other-key' && bundle.includes(verdict.signer) ? verdict.signer : undefined;
  }
  const namesake = first.isCa ? namesakeWithOtherKey(bundle, first) : undefined;
  const isOlder = bundle.every(
    ({ subjectId, notBefore }) => subjectId !== first.subjectId || notBefore <= first.notBefore,
  );
  return namesake?.isCa && isOlder && !chain.includes(namesake) ? namesake : undefined;
}

/** A bundle with new CAs in the place of their namesakes. Its other CAs stay, unless it held only one. */
export function withReplaced(bundle: readonly Certificate[], fresh: readonly Certificate[]): Certificate[] {
  const others = bundle.filter(({ subjectId }) => !fresh.some((each) => each.subjectId === subjectId));
  return [...(bundle.length > 1 ? others : []), ...fresh];
}

/** `evidence` names the holder of the chain for which `supersededIn` gave this CA. */
export function explainSuperseded(old: Certificate, bundle: string, evidence: string): string {
  const fault = `The CA ${old.label} in ${bundle} has the right name but another key than that of ${evidence}`;
  return `${fault}. It seems to be from before a rotation ("certificate signed by unknown authority").`;
}
