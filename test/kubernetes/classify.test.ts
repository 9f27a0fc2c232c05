import assert from 'node:assert/strict';
import { findingsOf } from '../support/rule-tester';

const named = (apiVersion) => `apiVersion: ${apiVersion}\nkind: Environment\nmetadata: {name: environments/default}\n`;
const VALUES = 'apiVersion: apps/v1\nkind: Deployment\nreplicaCount: 2\n';

describe('files in the manner of manifests', () => {
  it("get no finding when they are another tool's", () => {
    assert.deepEqual(
      findingsOf({ 'a.yaml': named('tanka.dev/v1alpha1'), 'b.yaml': named('kops.k8s.io/v1alpha2') }),
      [],
    );
    assert.notDeepEqual(findingsOf({ 'a.yaml': named('example.test/v1') }), []);
  });

  it("get no finding when they are a chart's values", () => {
    const values = {
      'shop/values.yaml': VALUES,
      'shop/values-prod.yaml': VALUES,
      'shop/ci/small-values.yaml': VALUES,
      'shop/ci/large.yaml': VALUES,
      'sites/prod/values.yaml': VALUES,
    };
    assert.deepEqual(findingsOf({ 'shop/Chart.yaml': 'apiVersion: v2\nname: shop\n', ...values }), []);
    assert.notDeepEqual(findingsOf({ 'web.yaml': VALUES }), []);
  });
});
