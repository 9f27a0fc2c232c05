// Rules made for a test of the engine.
import { resourceRule } from '../../server/src/rules/rule';

export const probe = (check, more = {}) =>
  resourceRule({ id: 'test/probe', severity: 'error', summary: '', why: '', example: { files: {} }, check, ...more });
