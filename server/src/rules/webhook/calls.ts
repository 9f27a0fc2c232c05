// What the rules on caBundles share: each call of an object, with what answers it.
import type { Scope } from '../../kubernetes/scope/scope';
import { certificatePlacesOf, isCustom, isRoute } from '../../kubernetes/tls/certificate-places';
import { servingOf, type Served, type Serving } from '../../kubernetes/tls/serving';
import {
  asksForInjection,
  clientAround,
  tlsClientsOf,
  verifiesServer,
  type TlsClient,
} from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { pemIn } from '../../pki/value';
import type { Related, ResourceContext } from '../rule';

export interface Call extends TlsClient, Serving {
  /** An injector will overwrite caBundle. In a cluster it has had its turn, and what stands there counts. */
  readonly isInjected: boolean;
  /** What the API server will trust. Empty where that is nothing, or unknown. */
  readonly anchors: readonly Certificate[];
  /** The bundle may serve for other servers too. */
  readonly isShared?: boolean;
}

export interface Faulty<Fault> {
  readonly served: Served;
  readonly fault: Fault;
}

/** Run it through `once`. */
export function callsOf({ resource, scope }: ResourceContext): Call[] {
  return tlsClientsOf(resource)
    .filter(verifiesServer)
    .map((client) => {
      const isInjected = !scope.isLive && asksForInjection(resource);
      const pem = isInjected ? undefined : pemIn(client.bundle);
      return { ...client, ...servingOf(scope, client), isInjected, anchors: pem?.isFullyRead ? pem.certificates : [] };
    });
}

/** The bundles of a custom resource. Run it through `once`. */
export function customCallsOf({ resource, scope }: ResourceContext): Call[] {
  return (isCustom(resource) && !isRoute(resource) ? certificatePlacesOf(resource) : []).map((bundle) =>
    sharedCall(scope, clientAround(bundle, resource)),
  );
}

export function sharedCall(scope: Scope, client: TlsClient): Call {
  const pem = pemIn(client.bundle);
  const anchors = pem?.isFullyRead ? pem.certificates : [];
  return { ...client, ...servingOf(scope, client), isInjected: false, isShared: true, anchors };
}

/** What `judge` finds for the first served certificate, if it finds something for all that may answer. */
export function faultOfAll<Fault>(
  { served, requested }: Serving,
  judge: (served: Served) => Fault | undefined,
): Faulty<Fault> | undefined {
  const faults = requested.length === 0 ? served.map(judge) : [];
  return faults[0] === undefined || faults.includes(undefined) ? undefined : { fault: faults[0], served: served[0]! };
}

export function servedPlaces({ served }: Serving): Related[] {
  return served.map(({ field, secret }) => ({
    at: field.node.key,
    message: `The serving certificate in ${secret.label}`,
  }));
}
