export { diffArrays, diffLines, structuredPatch } from 'diff';
