// The selectors of device classes and resource claims.
import { BIND } from '../../kubernetes/cel/checker';
import { record, UNSURE } from '../../kubernetes/cel/types';
import type { Site } from '../../schema/walk';
import type { Compile } from './compile';

export const DEVICE_KINDS = ['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate'];

export function compileDeviceSelectors(sites: readonly Site[], compile: Compile): void {
  const device = record({
    driver: 'string',
    attributes: 'map<string,map<string,unsure>>',
    capacity: 'map<string,map<string,Quantity>>',
    allowMultipleAllocations: 'bool',
  });
  for (const { node, schema } of sites) {
    if (schema.name?.endsWith('.CELDeviceSelector'))
      compile(
        node.get('expression'),
        new Map([
          ['device', device],
          [BIND, UNSURE],
        ]),
        ['bool'],
      );
  }
}
