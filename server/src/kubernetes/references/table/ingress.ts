import type { Subject } from '../rows';

export const INGRESS = '{networking.k8s.io,extensions}/Ingress';
export const BACKEND = { to: 'Service', use: 'backend', effect: 'requests for this backend fail' } as const;

const NGINX = 'nginx.ingress.kubernetes.io';
const ANNOTATION = { from: INGRESS, at: 'metadata.annotations', kustomize: true } as const;
/** The AWS Load Balancer Controller reads a backend with this port as the name of an action. */
const ACTION = 'use-annotation';

export const ingress: Subject = {
  clusterWide: 'IngressClass',
  passive: 'route.openshift.io/* cloud.google.com/BackendConfig networking.gke.io/*',
  references: [
    {
      ...BACKEND,
      from: INGRESS,
      at: 'spec.{defaultBackend,rules[].http.paths[].backend}.service',
      portAt: 'port.{number,name}',
      when: (service) => service.at('port', 'name')?.text !== ACTION,
      kustomize: true,
    },
    {
      ...BACKEND,
      from: INGRESS,
      at: 'spec.{backend,rules[].http.paths[].backend}',
      nameAt: 'serviceName',
      portAt: 'servicePort',
      when: (backend) => backend.get('servicePort')?.text !== ACTION,
      kustomize: true,
    },
    {
      from: INGRESS,
      at: 'spec.tls[]',
      nameAt: 'secretName',
      to: 'Secret',
      use: 'tls',
      effect: 'the controller serves its default certificate instead',
      kustomize: true,
    },
    {
      from: 'networking.k8s.io/Ingress',
      at: 'spec',
      nameAt: 'ingressClassName',
      to: 'networking.k8s.io/IngressClass',
      rule: 'cluster/missing-reference',
      ifAbsent: 'add-on',
      effect: 'controllers that look it up ignore this Ingress',
    },
    { ...ANNOTATION, nameAt: `${NGINX}/fastcgi-params-configmap`, to: 'ConfigMap' },
    { ...ANNOTATION, nameAt: `ingress.kubernetes.io/auth-secret ${NGINX}/auth-{secret,tls-secret}`, to: 'Secret' },
    { ...BACKEND, from: 'route.openshift.io/Route', at: 'spec.{to,alternateBackends[]}' },
  ],
  outputs: [
    {
      from: 'Service',
      makes: 'Secret',
      nameAt: 'metadata.annotations.service\\.{beta,alpha}\\.openshift\\.io/serving-cert-secret-name',
    },
  ],
};
