export { celEnv, celFunc, celList, celMap, CelScalar, celType, isCelError, isCelList, isCelMap, plan } from '@bufbuild/cel';
export { strings } from '@bufbuild/cel/ext';
