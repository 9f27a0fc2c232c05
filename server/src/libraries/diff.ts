export { diffLines, structuredPatch } from 'diff';
