// Adds the releases for which there is no server to ask. Their field tables give names and types only,
// so everything else about a field is kept from the newest real server.
import type { PackedSchema, SchemaPack } from '../../server/src/schema/pack-format';
import type { ClientTables, TableField } from './client-tables';
import { addVariant } from './pack-writer';

/** The tables describe 1.36. These fields and kinds came with it, so 1.35 is what is left without them. */
const NEW_IN_1_36 = new Set([
  'BasicDevice.nodeAllocatableResourceMappings',
  'CSIDriverSpec.preventPodSchedulingIfMissing',
  'Device.nodeAllocatableResourceMappings',
  'DeviceAttribute.bools',
  'DeviceAttribute.ints',
  'DeviceAttribute.strings',
  'DeviceAttribute.versions',
  'PodCertificateRequestSpec.stubPKCS10Request',
  'PodSpec.schedulingGroup',
  'PodStatus.nodeAllocatableResourceClaimStatuses',
  'ResourceHealth.message',
  'VolumeMountStatus.volumeStatus',
  'admissionregistration.k8s.io/v1 MutatingAdmissionPolicy',
  'admissionregistration.k8s.io/v1 MutatingAdmissionPolicyBinding',
  'resource.k8s.io/v1alpha3 ResourcePoolStatusRequest',
  'resource.k8s.io/v1beta2 DeviceTaintRule',
  'scheduling.k8s.io/v1alpha2 PodGroup',
  'scheduling.k8s.io/v1alpha2 Workload',
]);

/** What 1.35 brought and 1.36 dropped again. The content of these is not checked. */
const ONLY_IN_1_35 = {
  fields: new Map<string, Record<string, PackedSchema>>([['PodSpec', { workloadRef: { type: 'object' } }]]),
  kinds: {
    'scheduling.k8s.io/v1alpha1 Workload': {
      type: 'scheduling.v1alpha1.Workload',
      plural: 'workloads',
      namespaced: true,
    },
  },
};

/** The tables hold no enums. Both releases have these further values. */
const NEW_CHOICES = new Map([
  ['Toleration.operator', ['Gt', 'Lt']],
  ['DeviceTaint.effect', ['None']],
  ['DeviceToleration.effect', ['None']],
]);

/** New fields that the tables call strings. */
const QUANTITIES = new Set([
  'NodeAllocatableResourceClaimStatus.resources',
  'NodeAllocatableResourceMapping.allocationMultiplier',
  'PodStatus.allocatedResources',
]);

export function withNewerReleases(pack: SchemaPack, tables: ClientTables): SchemaPack {
  const lastServer = 1 << (pack.releases.length - 1);
  const result = { ...pack, releases: [...pack.releases, '1.35', '1.36'] };
  new ReleaseBuilder(result, tables, lastServer, lastServer << 1, true).addKinds();
  new ReleaseBuilder(result, tables, lastServer, lastServer << 2, false).addKinds();
  for (const [key, kind] of Object.entries(ONLY_IN_1_35.kinds)) {
    result.kinds[key] = { ...kind, served: 0, optional: lastServer << 1 };
    addVariant(result, kind.type, lastServer << 1, { type: 'object' });
  }
  return result;
}

const bareName = (typeName: string) => typeName.slice(typeName.lastIndexOf('.') + 1);
const bareModel = (model: string) => model.replace(/^[A-Za-z]*?V\d((alpha|beta)\d)?/, '');
const elementOf = (type: string) => /^Array<(.+)>$|^\{ \[key: string\]: (.+); \}$/.exec(type)?.slice(1).find(Boolean);

class ReleaseBuilder {
  private readonly added = new Set<string>();

  constructor(
    private readonly pack: SchemaPack,
    private readonly tables: ClientTables,
    private readonly base: number,
    private readonly release: number,
    private readonly is135: boolean,
  ) {}

  addKinds(): void {
    for (const { apiVersion, model, plural, namespaced } of this.tables.kinds) {
      const key = `${apiVersion} ${bareModel(model)}`;
      if (this.is135 && NEW_IN_1_36.has(key)) continue;
      const type = `${apiVersion.split(/[./]/)[0]}.${apiVersion.split('/')[1]}.${bareModel(model)}`;
      const kind = (this.pack.kinds[key] ??= { type, plural, namespaced, served: 0, optional: 0 });
      kind[/alpha|beta/.test(apiVersion) ? 'optional' : 'served'] |= this.release;
      this.addType(kind.type, model);
    }
    // The tables list only the kinds that can be created.
    for (const kind of Object.values(this.pack.kinds).filter(
      ({ served }) => served & this.base && !(served & this.release),
    )) {
      kind.served |= this.release;
      this.addType(kind.type, '');
    }
  }

  private addType(name: string, model: string): void {
    if (this.added.has(name)) return;
    this.added.add(name);
    const old = this.shapeInBase(name);
    const owner = bareName(name);
    const table = this.tables.models.get(model);
    if (!table) {
      for (const field of Object.values(old!.fields ?? {})) this.follow(field, '');
      return addVariant(this.pack, name, this.release, old!);
    }
    const rows = table.filter(({ baseName }) => !(this.is135 && NEW_IN_1_36.has(`${owner}.${baseName}`)));
    const fields = Object.fromEntries(
      rows.map((row) => [row.baseName, this.fieldOf(name, row, old?.fields?.[row.baseName])]),
    );
    addVariant(this.pack, name, this.release, {
      type: 'object',
      ...old,
      fields: { ...fields, ...(this.is135 ? ONLY_IN_1_35.fields.get(owner) : {}) },
    });
  }

  private fieldOf(owner: string, row: TableField, old: PackedSchema | undefined): PackedSchema {
    const key = `${bareName(owner)}.${row.baseName}`;
    const field = old ?? this.translate(owner, row.type, QUANTITIES.has(key) ? 'quantity' : row.format);
    this.follow(field, row.type);
    return field.enum && NEW_CHOICES.has(key) ? { ...field, enum: [...field.enum, ...NEW_CHOICES.get(key)!] } : field;
  }

  private follow({ ref, items, values }: PackedSchema, type: string): void {
    const inner = items ?? values;
    if (inner) this.follow(inner, elementOf(type) ?? '');
    else if (ref) this.addType(ref, type);
  }

  private translate(owner: string, type: string, format: string): PackedSchema {
    const element = elementOf(type);
    if (element) {
      const inner = this.translate(owner, element, format);
      return type.startsWith('Array') ? { type: 'array', items: inner } : { type: 'object', values: inner };
    }
    if (this.tables.models.has(type)) return { ref: this.typeNameOf(owner, type) };
    if (type === 'IntOrString') return { type: 'int-or-string' };
    if (format === 'quantity') return { type: 'quantity' };
    if (type === 'number') return { type: format === 'double' ? 'number' : 'integer', format: format || undefined };
    if (type === 'string' || type === 'Date') return { type: 'string', format: format || undefined };
    return { type: type === 'boolean' ? 'boolean' : 'any' };
  }

  /** A model's name does not tell its group: it is its owner's, unless the shared groups have the type. */
  private typeNameOf(owner: string, model: string): string {
    const own = `${owner.slice(0, owner.lastIndexOf('.'))}.${bareModel(model)}`;
    const shared =
      model === `V1${bareModel(model)}` ? [`meta.v1.${bareModel(model)}`, `core.v1.${bareModel(model)}`] : [];
    return [own, ...shared].find((name) => this.shapeInBase(name)) ?? own;
  }

  private shapeInBase(name: string): PackedSchema | undefined {
    return this.pack.types[name]?.find(([releases]) => releases & this.base)?.[1];
  }
}
