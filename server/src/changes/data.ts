// The objects whose deletion loses data that no file can bring back.
import { isApplication, isHelmRelease, applicationSources } from '../deploy/deployers';
import { entriesOf } from '../kubernetes/references/rows';
import type { Resource } from '../kubernetes/resource';
import type { Database } from '../project/database';
import type { Deployed } from './deployed';

const DATABASES = new Set(
  [
    'postgresql.cnpg.io/Cluster acid.zalan.do/postgresql postgres-operator.crunchydata.com/PostgresCluster',
    'k8s.mariadb.com/{MariaDB,Database} mysql.oracle.com/InnoDBCluster mongodbcommunity.mongodb.com/MongoDBCommunity',
    'pxc.percona.com/PerconaXtraDBCluster psmdb.percona.com/PerconaServerMongoDB pgv2.percona.com/PerconaPGCluster',
    'elasticsearch.k8s.elastic.co/Elasticsearch opensearch.opster.io/OpenSearchCluster',
    'clickhouse.altinity.com/ClickHouseInstallation kafka.strimzi.io/{Kafka,KafkaTopic} rabbitmq.com/RabbitmqCluster',
    'objectbucket.io/ObjectBucketClaim minio.min.io/Tenant ceph.rook.io/Ceph{Cluster,BlockPool,Filesystem,ObjectStore}',
    'rds.services.k8s.aws/{DBInstance,DBCluster} rds.aws.upbound.io/{Instance,Cluster} sql.cnrm.cloud.google.com/SQLInstance',
    'cluster.x-k8s.io/Cluster',
  ].flatMap(entriesOf),
);

export interface Loss {
  /** What goes with the object. */
  readonly what: string;
  /** There may be no data, or it may stay on a released volume. */
  readonly isPossible?: boolean;
}

export const isNamespace = ({ group, kind }: Resource): boolean => group === '' && kind === 'Namespace';

export const isDefinition = ({ kind }: Resource): boolean => kind === 'CustomResourceDefinition';

/** `db` is that of the object's side. */
export function lossOf(db: Database, object: Deployed): Loss | undefined {
  const { resource } = object;
  const { group, kind, root } = resource;
  if (isNamespace(resource)) return { what: 'everything in it' };
  if (isDefinition(resource)) return { what: 'every object of its kind' };
  if (isHelmRelease(resource))
    return root.at('spec', 'suspend')?.boolean
      ? undefined
      : { what: "its release and the chart's own claims", isPossible: true };
  if (group === '' && kind === 'PersistentVolumeClaim') return lossOfClaim(db, object);
  const retention = root.at('spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted');
  if (kind === 'StatefulSet' && retention?.text === 'Delete') return { what: "its pods' claims" };
  const isOrphaned = root.at('spec', 'deletionPolicy')?.text === 'Orphan';
  return DATABASES.has(`${group}/${kind}`) && !isOrphaned ? { what: 'its data' } : undefined;
}

export function deploysChart(resource: Resource): boolean {
  const sources = isApplication(resource) ? applicationSources(resource.root.get('spec')) : [];
  return isHelmRelease(resource) || sources.some((source) => source.get('chart') ?? source.get('helm'));
}

function lossOfClaim(db: Database, claim: Deployed): Loss | undefined {
  const named = (kind: string, field: string) => {
    const name = claim.resource.root.at('spec', field)?.string;
    return name ? claim.scopeIn(db).find({ kind, name }).resources[0]?.root : undefined;
  };
  const volume = named('PersistentVolume', 'volumeName');
  if (volume && volume.at('spec', 'persistentVolumeReclaimPolicy')?.text !== 'Delete') return undefined;
  return named('StorageClass', 'storageClassName')?.get('reclaimPolicy')?.text === 'Retain'
    ? { what: 'its hold on its volume, which is left released', isPossible: true }
    : { what: 'the data on its volume' };
}
