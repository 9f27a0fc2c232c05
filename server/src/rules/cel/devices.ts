// The selectors of device classes and resource claims.
import { BIND } from '../../kubernetes/cel/checker';
import { record, UNSURE } from '../../kubernetes/cel/types';
import type { ResourceContext } from '../rule';
import { compile } from './compile';

export const DEVICE_KINDS = ['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate'];

export function compileDeviceSelectors(context: ResourceContext): void {
  const device = record({
    driver: 'string',
    attributes: 'map<string,map<string,unsure>>',
    capacity: 'map<string,map<string,Quantity>>',
    allowMultipleAllocations: 'bool',
  });
  const variables = new Map(Object.entries({ device, [BIND]: UNSURE }));
  for (const { node, schema } of context.sites)
    if (schema.name?.endsWith('.CELDeviceSelector')) compile(context, node.get('expression'), variables, ['bool']);
}
