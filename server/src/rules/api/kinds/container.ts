import { nameOf } from '../../../schema/walk';
import {
  before,
  between,
  checkedSince,
  dnsLabel,
  each,
  exactlyOne,
  forbidden,
  gated,
  is,
  isNot,
  lostWithoutGate,
  matching,
  notNegative,
  numberOf,
  oneOf,
  optional,
  podSpecOf,
  portName,
  portNumber,
  portNumberOrName,
  positive,
  required,
  sameFor,
  since,
  uniqueBy,
  unlessZero,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';

const DEFAULT_GRACE_SECONDS = 30;
const HANDLERS = ['exec', 'httpGet', 'tcpSocket'];

const endsWithinGracePeriod: Constraint = (site, validator) => {
  const written = numberOf(podSpecOf(site)?.node, 'terminationGracePeriodSeconds', DEFAULT_GRACE_SECONDS);
  const grace = written !== undefined && written < 0 ? 1 : written;
  if (grace === undefined || (site.node.number ?? 0) <= grace) return;
  validator.refuseValue('conflict', site, `${nameOf(site)} must not exceed terminationGracePeriodSeconds (${grace})`);
};

/** 1.34 drops a policy that it does not take, where earlier releases refuse it. */
const restartPolicy = (earlier: Spec): Spec => [
  before('1.34', earlier),
  oneOf('Always', 'OnFailure', 'Never'),
  since('1.34', checkedSince('1.35')),
];

/** The server drops a lifecycle that has only a gated field. */
const withoutHooks: Constraint = (lifecycle, validator) => {
  forbidden(lifecycle, validator);
  if (lifecycle.node.fields.length === 1 && lifecycle.node.get('stopSignal')) gated(lifecycle, validator);
};

const succeedsAtOnce = { successThreshold: unlessZero(between(1, 1)) };

export const inContainers = (spec: Spec): Spec => sameFor(['containers', 'initContainers'], each(spec));

export const containerTypes: TypeTable = {
  'core.v1.PodSpec': [
    {
      containers: each({ restartPolicy: restartPolicy(forbidden) }),
      initContainers: each(
        { restartPolicy: restartPolicy(oneOf('Always')) },
        when(
          isNot('restartPolicy', 'Always'),
          sameFor(['livenessProbe', 'readinessProbe', 'startupProbe'], forbidden),
          {
            lifecycle: withoutHooks,
          },
        ),
      ),
    },
    when(is('restartPolicy', 'Never'), inContainers({ resizePolicy: each({ restartPolicy: oneOf('NotRequired') }) })),
  ],
  'core.v1.Container': {
    name: dnsLabel,
    image: required,
    ports: uniqueBy('name'),
    livenessProbe: succeedsAtOnce,
    startupProbe: succeedsAtOnce,
    readinessProbe: { terminationGracePeriodSeconds: forbidden },
    resizePolicy: [uniqueBy('resourceName'), checkedSince('1.33')],
    restartPolicyRules: gated,
  },
  'core.v1.ContainerPort': { name: portName, containerPort: portNumber, hostPort: unlessZero(portNumber) },
  'core.v1.ContainerResizePolicy': {
    resourceName: oneOf('cpu', 'memory'),
    restartPolicy: oneOf('NotRequired', 'RestartContainer'),
  },
  'core.v1.Probe': [
    exactlyOne(...HANDLERS, 'grpc'),
    sameFor(
      ['initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold'],
      notNegative,
    ),
    { terminationGracePeriodSeconds: positive },
  ],
  'core.v1.Lifecycle': { stopSignal: gated },
  'core.v1.LifecycleHandler': [
    exactlyOne(...HANDLERS, 'sleep'),
    { sleep: [checkedSince('1.30'), lostWithoutGate('PodLifecycleSleepAction', '1.30', HANDLERS)] },
  ],
  'core.v1.ExecAction': { command: required },
  'core.v1.HTTPGetAction': { port: portNumberOrName },
  'core.v1.HTTPHeader': { name: matching(/^[A-Za-z\d-]+$/, 'consist of letters, digits and "-"'), value: optional },
  'core.v1.TCPSocketAction': { port: portNumberOrName },
  'core.v1.GRPCAction': { port: portNumber },
  'core.v1.SleepAction': [
    { seconds: [optional, notNegative, endsWithinGracePeriod] },
    before('1.33', { seconds: [required, positive] }),
  ],
};
