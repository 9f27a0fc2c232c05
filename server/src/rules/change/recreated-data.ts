import { refusalsOf } from '../cluster/immutable-field';
import type { UpdateContext } from '../cluster/stored-object';
import { resourceRule } from '../rule';

export const recreatedData = resourceRule({
  id: 'change/recreated-data',
  severity: 'error',
  summary: 'A deployer that is told to force a change will delete a claim or a database to make it anew.',
  why:
    'With `force`, Flux answers a refused update by deleting the object and creating it again. Argo CD does so at every sync ' +
    'with `Force=true,Replace=true`. For a Job that is what is wanted; a claim comes back empty.',
  example: { files: {} },
  check(context: UpdateContext) {
    const { resource, earlier, report } = context;
    if (!earlier?.forcing || !earlier.loss) return;
    const [refusal] = refusalsOf(context);
    if (!refusal && earlier.forcing !== 'always') return;
    const cause = refusal ? `${refusal.field} cannot change, so force` : 'Force=true with Replace=true';
    const advice = 'Add an object with a new name, move the data, and remove the old one in a later commit.';
    const message = `${cause} has ${resource.label} deleted with ${earlier.loss.what}, and made anew. ${advice}`;
    report(refusal?.at ?? resource.location, message, { uncertain: earlier.loss.isPossible || refusal?.isOmission });
  },
});
