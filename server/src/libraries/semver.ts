export { maxSatisfying, parse, satisfies } from 'semver';
