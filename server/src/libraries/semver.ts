export { parse, satisfies } from 'semver';
