import { backendTls } from './backend-tls';
import { chainOrder } from './chain-order';
import { customBundle } from './custom-bundle';
import { encoding } from './encoding';
import { expired } from './expired';
import { expiring } from './expiring';
import { exposedKey } from './exposed-key';
import { hostMismatch } from './host-mismatch';
import { inventoryVariable } from './inventory-variable';
import { issuerNotCa } from './issuer-not-ca';
import { keyMismatch } from './key-mismatch';
import { routeDestination } from './route-destination';
import { routeTls } from './route-tls';
import { unreadableCertificate } from './unreadable';

export const certificateRules = [
  encoding,
  unreadableCertificate,
  exposedKey,
  keyMismatch,
  chainOrder,
  expired,
  expiring,
  customBundle,
  hostMismatch,
  routeTls,
  routeDestination,
  backendTls,
  issuerNotCa,
  inventoryVariable,
];
