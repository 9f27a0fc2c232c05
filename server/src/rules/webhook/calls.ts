// What the rules on caBundles share: each call of an object, with what answers it.
import type { Scope } from '../../kubernetes/scope/scope';
import { certificatePlacesOf, isCustom, isRoute } from '../../kubernetes/tls/certificate-places';
import { servingOf, type Served, type Serving } from '../../kubernetes/tls/serving';
import {
  asksForInjection,
  clientAround,
  TLS_CLIENT_KINDS,
  tlsClientsOf,
  verifiesServer,
  type TlsClient,
} from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { coversHost } from '../../pki/hostnames';
import { anchorsIn } from '../../pki/value';
import { resourceRule, type Related, type ResourceContext, type ResourceRule, type RuleInfo } from '../rule';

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

/** A rule for each call of a webhook configuration, CRD or APIService. */
export function callRule(rule: RuleInfo & { check(context: ResourceContext, call: Call): void }): ResourceRule {
  return resourceRule({
    ...rule,
    kinds: TLS_CLIENT_KINDS,
    check: (context) => context.once(callsOf).forEach((call) => rule.check(context, call)),
  });
}

/** Run it through `once`. */
export function callsOf({ resource, scope }: ResourceContext): Call[] {
  const clients = tlsClientsOf(resource).filter(verifiesServer);
  return clients.map((client) => {
    const isInjected = !scope.isLive && asksForInjection(resource);
    return { ...client, ...servingOf(scope, client), isInjected, anchors: isInjected ? [] : anchorsIn(client.bundle) };
  });
}

/** The bundles of a custom resource. Run it through `once`. */
export function customCallsOf({ resource, scope }: ResourceContext): Call[] {
  return (isCustom(resource) && !isRoute(resource) ? certificatePlacesOf(resource) : []).map((bundle) =>
    sharedCall(scope, clientAround(bundle, resource)),
  );
}

export function sharedCall(scope: Scope, client: TlsClient): Call {
  return {
    ...client,
    ...servingOf(scope, client),
    isInjected: false,
    isShared: true,
    anchors: anchorsIn(client.bundle),
  };
}

/** What `judge` finds for the first served certificate, if it finds something for all that may answer. */
export function faultOfAll<Fault>(
  { served, requested }: Serving,
  judge: (served: Served) => Fault | undefined,
): Faulty<Fault> | undefined {
  const faults = requested.length === 0 ? served.map(judge) : [];
  return faults[0] === undefined || faults.includes(undefined) ? undefined : { fault: faults[0], served: served[0]! };
}

/** The first served certificate, if none that may answer is valid for the host. */
export function misnamedServer({ served, requested }: Serving, host: string): Served | undefined {
  return requested.length > 0 || served.some(({ chain }) => coversHost(chain[0], host)) ? undefined : served[0];
}

export function servedPlaces({ served }: Serving): Related[] {
  return served.map(({ field, secret }) => ({
    at: field.node.key,
    message: `The serving certificate in ${secret.label}`,
  }));
}
