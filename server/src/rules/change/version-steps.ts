import { minorVersion } from '../../values/versions';
import { listed } from '../../text/wording';

/** What is wrong with going from one Kubernetes version to another in one step, and the safe way. */
export function faultOfStep(from: string, to: string): { clause: string; advice: string; isMild: boolean } | undefined {
  const [old, next] = [from, to].map((version) => Number(minorVersion(version)?.split('.')[1])) as [number, number];
  if (next > old + 1 && next < old + 30) {
    const between = Array.from({ length: next - old - 1 }, (_, step) => `1.${old + step + 1}`);
    const advice = `Upgrade to ${listed(between)} first, one release at a time.`;
    return { clause: `goes from 1.${old} to 1.${next}, which skips a minor release`, advice, isMild: false };
  }
  if (!(next < old)) return undefined;
  const isMild = next === old - 1;
  const advice = isMild
    ? `Keep 1.${old}, unless this takes back an upgrade that never ran; otherwise restore the etcd backup from before it.`
    : `Keep 1.${old}, or build a new cluster and move the workloads.`;
  return { clause: `goes back from 1.${old} to 1.${next}, and Kubernetes supports no downgrade`, advice, isMild };
}
