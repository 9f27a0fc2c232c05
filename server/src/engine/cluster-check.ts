// What is checked on behalf of a cluster: the objects that it holds, or the handshake that failed.
import { ClusterScope } from '../kubernetes/cluster/cluster-scope';
import { clusterOf, clusterSnapshot, parseLiveObject } from '../kubernetes/cluster/questions';
import type { Database } from '../project/database';
import { defineQuery } from '../project/query';
import { handshake } from '../rules/cluster/handshake';
import { checkServerCertificates, serverCertificate } from '../rules/cluster/server-certificate';
import { joinOutcomes, NOTHING, type Outcome } from './finding';
import { ResourceRunner } from './resource-runner';
import { runAs } from './rule-runner';
import { ruleSet } from './rule-set';

export function checkLiveObjects(db: Database): Outcome {
  const { objects, failedHandshake, server, notChecked } = db.read(clusterSnapshot);
  return joinOutcomes([
    failedHandshake
      ? runAs(handshake, db, failedHandshake.at.source.file, (report) =>
          report(failedHandshake.at, failedHandshake.message),
        )
      : NOTHING,
    server
      ? runAs(serverCertificate, db, server.at.source.file, (report) => checkServerCertificates(db, server, report))
      : NOTHING,
    notChecked.length > 0 ? { reports: [], notChecked } : NOTHING,
    ...[...objects.keys()].map((path) => db.get(checkLiveObject, path)),
  ]);
}

const checkLiveObject = defineQuery('check a live object', (db, path: string) => {
  const cluster = clusterOf(db);
  const resource = parseLiveObject(db, path);
  const rules = db.read(ruleSet).forLiveObject(resource?.kind ?? '');
  return cluster && resource
    ? new ResourceRunner(db, resource, new ClusterScope(db, cluster)).run(rules, () => resource.location)
    : NOTHING;
});
