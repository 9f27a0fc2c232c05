import assert from 'node:assert/strict';
import {
  configKey,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  hasForm,
  labelValue,
  pathSegment,
  portName,
  qualifiedName,
} from '../../server/src/kubernetes/api/names';

describe('forms of names', () => {
  for (const [form, good, bad] of [
    [dnsLabel, ['a', '1-a', 'a'.repeat(63)], ['', 'A', 'a.b', 'a-', 'a\n', 'a'.repeat(64)]],
    [dns1035Label, ['a1'], ['1a']],
    [dnsSubdomain, ['a.b-c', 'a'.repeat(253)], ['a..b', 'a.', 'a_b', 'a'.repeat(254)]],
    [labelValue, ['', 'A_b.c'], ['a b', '-a', 'a'.repeat(64)]],
    [qualifiedName, ['A', 'example.com/A_b'], ['', '/a', 'a/', 'a/b/c', 'Example.com/a']],
    [configKey, ['.env', 'a..b', '-'], ['.', '..data', 'a/b']],
    [portName, ['h2c', '8a', 'a-b'], ['80', 'a--b', 'prometheus-metrics']],
    [pathSegment, ['system:a b'], ['..', 'a/b', '100%']],
  ] as const) {
    it(`tells ${form.title}`, () =>
      assert.deepEqual(
        [...good, ...bad].filter((text) => hasForm(text, form)),
        good,
      ));
  }

  it('names the limit of a long name', () =>
    assert.match(portName.fault('grpc-replication-in')!, /19 characters.*no more than 15/));
});
