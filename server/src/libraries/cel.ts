export { celEnv, celFunc, celList, celMap, CelScalar, celType, isCelError, isCelList, isCelMap, parse, plan } from '@bufbuild/cel';
export { strings } from '@bufbuild/cel/ext';
