export { Parser } from 'tar';
