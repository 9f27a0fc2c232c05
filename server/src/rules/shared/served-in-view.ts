import { isServed } from '../../deploy/schemas/definitions';
import { crdsOf } from '../../deploy/schemas/sources';
import type { ResourceContext } from '../rule';

/** Whether a CRD in view, of any layout, serves the object's version, and so shows which release the object is meant for. */
export function isServedInView({ db, resource, scope }: ResourceContext): boolean {
  const version = resource.apiVersion?.split('/')[1];
  return crdsOf(db, resource, scope).some(
    ({ root }) =>
      root.at('spec', 'version')?.text === version ||
      root.select('spec.versions[]').some((entry) => entry.get('name')?.text === version && isServed(entry)),
  );
}
