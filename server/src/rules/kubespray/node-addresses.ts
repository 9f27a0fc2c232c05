import { connectionsOf } from '../../ansible/variables/connections';
import type { Field } from '../../text/tree';
import { parseAddress, type Address } from '../../values/addresses';
import type { KubesprayContext } from './kubespray-rule';

export interface NodeAddress {
  readonly name: string;
  readonly field: Field;
  readonly address: Address;
}

export function nodeAddresses({ db, inventory, cluster }: KubesprayContext): NodeAddress[] {
  return db.get(connectionsOf, inventory).flatMap(({ host, ip, address: sshAddress }) => {
    const field = cluster.members.get('k8s_cluster')!.has(host) ? (ip ?? sshAddress) : undefined;
    const address = field && parseAddress(field.text);
    return address ? [{ name: host.name, field, address }] : [];
  });
}
