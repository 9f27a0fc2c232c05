export { maxSatisfying } from 'semver';
