export { structuredPatch } from 'diff';
