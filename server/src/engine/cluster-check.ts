// What is checked on behalf of a cluster: the objects that it holds, or the handshake that failed.
import { ClusterScope } from '../kubernetes/cluster/cluster-scope';
import { clusterOf, clusterSnapshot, liveResource } from '../kubernetes/cluster/questions';
import type { Resource } from '../kubernetes/resource';
import type { Database } from '../project/database';
import { defineQuery } from '../project/query';
import { handshake } from '../rules/cluster/handshake';
import { joinOutcomes, NOTHING, type Outcome } from './finding';
import { ResourceRunner } from './resource-runner';
import { runAs } from './rule-runner';
import { ruleSet } from './rule-set';

export function checkLiveObjects(db: Database): Outcome {
  const { objects, failedHandshake, notChecked } = db.read(clusterSnapshot);
  const resources = [...objects.keys()].flatMap((path) => db.get(liveResource, path) ?? []);
  return joinOutcomes([
    failedHandshake ? runAs(handshake, db, failedHandshake.at.source.file, (report) => report(failedHandshake.at, failedHandshake.message)) : NOTHING,
    notChecked.length > 0 ? { reports: [], notChecked } : NOTHING,
    ...resources.map((resource) => db.get(checkLiveObject, resource)),
  ]);
}

const checkLiveObject = defineQuery('check a live object', (db, resource: Resource) => {
  const cluster = clusterOf(db);
  const rules = db.read(ruleSet).forLiveObject(resource.kind ?? '');
  return cluster ? new ResourceRunner(db, resource, new ClusterScope(db, cluster)).run(rules, () => resource.location) : NOTHING;
});
