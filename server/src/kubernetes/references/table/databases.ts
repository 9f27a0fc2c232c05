// Operators of databases and message brokers.
import type { OutputRow, Subject } from '../rows';

const CNPG = 'postgresql.cnpg.io';
const MARIADB = 'k8s.mariadb.com';
const CLUSTER = `${CNPG}/Cluster`;

const named = (from: string, makes: string, names: string): OutputRow => ({
  from,
  makes,
  nameAt: 'metadata.name',
  names,
});

export const databases: Subject = {
  passive: `${CNPG}/{Backup,ScheduledBackup,Database,ImageCatalog,ClusterImageCatalog} barmancloud.cnpg.io/*`,
  references: [
    {
      from: `${CNPG}/{Backup,ScheduledBackup,Pooler,Database,Publication,Subscription}`,
      at: 'spec.cluster',
      to: CLUSTER,
      effect: 'the operator waits for a cluster of that name',
    },
    {
      from: CLUSTER,
      at: 'spec.{superuserSecret,bootstrap.*.secret,managed.roles[].passwordSecret}',
      to: 'Secret',
      effect: 'the role gets no password',
    },
    {
      from: `${CLUSTER} barmancloud.cnpg.io/ObjectStore`,
      at: 'spec.{backup.barmanObjectStore,externalClusters[].barmanObjectStore,configuration}.{s3,azure,google}Credentials.*',
      to: 'Secret',
      keysAt: 'key',
      effect: 'the object store cannot be reached',
    },
    {
      from: CLUSTER,
      at: 'spec.{plugins[],externalClusters[].plugin}.parameters',
      nameAt: 'barmanObjectName',
      to: 'barmancloud.cnpg.io/ObjectStore',
      effect: 'nothing is archived or restored',
    },
    {
      from: `${MARIADB}/{Backup,Restore,Database,User,Grant,Connection,SqlJob}`,
      at: 'spec.mariaDbRef',
      to: `${MARIADB}/MariaDB`,
      when: (reference) => (reference.get('kind')?.text ?? 'MariaDB') === 'MariaDB',
      namespaceAt: 'namespace',
      effect: 'the operator waits for a MariaDB of that name',
    },
    {
      from: 'kafka.strimzi.io/Kafka{Topic,User,NodePool}',
      at: 'metadata.labels',
      nameAt: 'strimzi.io/cluster',
      to: 'kafka.strimzi.io/Kafka',
      defaultNamespace: 'any',
      ifAbsent: 'ignored',
      effect: 'no operator takes it',
    },
  ],
  innerReferences: [
    {
      from: CLUSTER,
      at: 'spec.{bootstrap.recovery.source,bootstrap.pg_basebackup.source,bootstrap.initdb.import.source.externalCluster,replica.source}',
      among: 'spec.externalClusters[].name',
      effect: 'the operator refuses the Cluster (External cluster not found)',
    },
  ],
  outputs: [
    named(CLUSTER, 'Service', '*-{rw,ro,r}'),
    named(CLUSTER, 'Secret', '*-{app,superuser,ca,server,replication}'),
    named(`${CNPG}/Pooler`, 'Service', '*'),
    named('postgres-operator.crunchydata.com/PostgresCluster', 'Service', '*-{primary,replicas,ha,pods,pgbouncer}'),
    named('postgres-operator.crunchydata.com/PostgresCluster', 'Secret', '*-pguser-${USER}'),
    named('acid.zalan.do/postgresql', 'Service', '* *-{repl,pooler}'),
    named(`${MARIADB}/MariaDB`, 'Service', '* *-{primary,secondary,internal}'),
    named('kafka.strimzi.io/Kafka', 'Service', '*-kafka-{bootstrap,brokers}'),
    named('kafka.strimzi.io/Kafka', 'Secret', '*-{cluster,clients}-{ca,ca-cert}'),
    named('kafka.strimzi.io/KafkaUser', 'Secret', '*'),
    named('rabbitmq.com/RabbitmqCluster', 'Service', '* *-nodes'),
    named('rabbitmq.com/RabbitmqCluster', 'Secret', '*-default-user'),
    named('elasticsearch.k8s.elastic.co/Elasticsearch', 'Service', '*-es-http'),
    named('elasticsearch.k8s.elastic.co/Elasticsearch', 'Secret', '*-es-{elastic-user,http-certs-public}'),
  ],
};
