export { isAlias, isMap, isPair, isScalar, isSeq, parseDocument } from 'yaml';
