export { celEnv, celList, celMap, celType, isCelError, isCelList, isCelMap, plan } from '@bufbuild/cel';
export { strings } from '@bufbuild/cel/ext';
