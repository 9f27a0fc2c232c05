import assert from 'node:assert/strict';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { DEPLOYED_TEXT, LIST_ROWS, LIST_TARGETS } from '../../server/src/protocol/deployments';
import { GET_STATUS } from '../../server/src/protocol/workspace';
import { folderWith } from '../support/cli';
import { FLEET } from '../support/fleet';
import { release } from '../support/gitops';
import { startLanguageServer } from '../support/lsp-client';

describe('the language server in a cluster repository', () => {
  const [WEB, SETTINGS, PROD, STAGING] = [
    'apps/base/web.yaml',
    'apps/base/settings.yaml',
    'clusters/prod/apps.yaml',
    'clusters/staging/apps.yaml',
  ];
  const files = { ...FLEET, 'apps/base/extra.yaml': FLEET[SETTINGS].replace('settings', 'extra') };
  let server;
  const request = (...all) => server.connection.sendRequest(...all);
  const nameOf = (uri) => uri.slice(server.uri('.').length + 1);
  const documentOf = (name) => TextDocument.create('', 'yaml', 1, files[name]);
  /** `|` stands for the cursor. */
  const askAt = (method, name, marked, more = {}) => {
    const offset = files[name].indexOf(marked.replace('|', '')) + marked.indexOf('|');
    return server.ask(method, name, { position: documentOf(name).positionAt(offset), ...more });
  };
  const placesAt = async (...all: [string, string, string]) =>
    (await askAt(...all)).map(({ uri }) => nameOf(uri)).sort();
  const edited = ({ documentChanges }) =>
    Object.fromEntries(
      documentChanges.map(({ textDocument, edits, oldUri, newUri }) =>
        edits
          ? [nameOf(textDocument.uri), TextDocument.applyEdits(documentOf(nameOf(textDocument.uri)), edits)]
          : [nameOf(oldUri), nameOf(newUri)],
      ),
    );
  const replaced = (pattern, text, ...names) =>
    Object.fromEntries(names.map((name) => [name, files[name].replace(pattern, text)]));
  const moved = async (from, to) =>
    edited(
      await request('workspace/willRenameFiles', { files: [{ oldUri: server.uri(from), newUri: server.uri(to) }] }),
    );
  const offersAfter = async (name, old, typed) => {
    const text = files[name].replace(old, () => typed.replace('|', ''));
    await server.open(name, text);
    const position = TextDocument.create('', 'yaml', 1, text).positionAt(files[name].indexOf(old) + typed.indexOf('|'));
    const items = await server.ask('completion', name, { position });
    await server.close(name);
    return items.map(({ textEdit }) => textEdit.newText);
  };
  before(async () => {
    const capabilities = { workspace: { workspaceEdit: { resourceOperations: ['rename'] } } };
    server = await startLanguageServer(folderWith(files), { capabilities });
    await request(LIST_ROWS, {});
  });
  after(() => server.stop());

  it('lists clusters, units and objects, with their findings and sources', async () => {
    const rowsBelow = (row?) => request(LIST_ROWS, { parent: row?.id });
    const brief = (rows) => rows.map(({ name, errors }) => `${name} ${errors}`);
    const tops = await rowsBelow();
    assert.deepEqual(brief(tops), ['clusters/prod 1', 'clusters/staging 0']);
    const [system] = await rowsBelow(tops[0]);
    const [apps] = await rowsBelow(system);
    assert.deepEqual([...brief([apps]), nameOf(apps.source.uri)], ['flux-system/apps 1', PROD]);
    const objects = await rowsBelow(apps);
    assert.deepEqual(brief(objects).sort(), ['pages 0', 'settings 0', 'web 1']);
    assert.equal(nameOf(objects.find(({ name }) => name === 'web').source.uri), WEB);
  });

  it('shows a file as deployed to each cluster, with unsaved edits and without secrets', async () => {
    const shown = (name, target) => request(DEPLOYED_TEXT, { uri: server.uri(name), target });
    assert.deepEqual(await request(LIST_TARGETS, { uri: server.uri(SETTINGS) }), ['clusters/prod', 'clusters/staging']);
    assert.match(
      await shown(SETTINGS, 'clusters/staging'),
      /^(?![^]*Deployment)(?=[^]*level: debug)[^]*www\.test\.example/,
    );
    assert.match(await shown('apps/prod/scale.yaml', 'clusters/prod'), /replicas: -3[^]*nginx/);
    await server.open(SETTINGS, `${files[SETTINGS].replace('www', 'api')}  password: \${DB_PASSWORD}\n`);
    const text = await shown(SETTINGS, 'clusters/prod');
    await server.close(SETTINGS);
    assert.match(text, /api\.shop\.example/);
    assert.doesNotMatch(text + (await shown(PROD, 'clusters/prod')), /hunter2/);
  });

  it("knows a variable's values, definitions and uses", async () => {
    assert.match((await askAt('hover', SETTINGS, 'DOM|AIN')).contents.value, /prod: shop\\?\.example[^]*staging: test/);
    assert.deepEqual(await placesAt('definition', SETTINGS, 'DOM|AIN'), [PROD, STAGING]);
    assert.deepEqual(await placesAt('references', PROD, 'DOM|AIN'), [SETTINGS, PROD, STAGING]);
    assert.deepEqual(await offersAfter(SETTINGS, '${DOMAIN}', '${D|'), ['DOMAIN}', 'DB_PASSWORD}']);
    await server.open(SETTINGS, files[SETTINGS].replace('DOMAIN', 'DB_PASSWORD'));
    const secret = JSON.stringify([
      await askAt('hover', SETTINGS, 'DOM|AIN'),
      await askAt('completion', SETTINGS, 'DOM|AIN'),
    ]);
    await server.close(SETTINGS);
    assert.match(secret, /^(?![^]*hunter2)[^]*redacted/);
  });

  it('renames a variable in every cluster that shares a use', async () => {
    const rename = (newName) => askAt('rename', PROD, 'DOM|AIN', { newName });
    assert.deepEqual(edited(await rename('ZONE')), replaced('DOMAIN', 'ZONE', SETTINGS, PROD, STAGING));
    await assert.rejects(rename('DB_PASSWORD'), /defined already/);
  });

  it('renames an object or a key with its references and patches, unless that breaks something', async () => {
    const rename = async (name, marked, newName) => edited(await askAt('rename', name, marked, { newName }));
    assert.deepEqual(
      await rename(WEB, 'sett|ings', 'options'),
      replaced('settings', 'options', WEB, SETTINGS, 'apps/staging/kustomization.yaml'),
    );
    assert.deepEqual(await rename(SETTINGS, 'ho|st', 'address'), replaced('host', 'address', WEB, SETTINGS));
    assert.deepEqual(
      await rename(WEB, 'name: w|eb', 'shop'),
      replaced('name: web', 'name: shop', WEB, 'apps/prod/scale.yaml', 'apps/prod/kustomization.yaml'),
    );
    await assert.rejects(rename(WEB, 'sett|ings', 'Not_valid'), /would bring a finding/);
    await server.open(SETTINGS, `${files[SETTINGS].replace('name: ', 'name: &n ')}  label: *n\n`);
    await assert.rejects(rename(WEB, 'sett|ings', 'options'), /alias/);
    await server.close(SETTINGS);
  });

  it('follows a label selector, both ways', async () => {
    const more = {
      'loose/budget.yaml':
        'apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {selector: {matchLabels: {app: web}}}\n',
      'loose/web.yaml': files[WEB],
    };
    Object.assign(files, more);
    for (const [name, text] of Object.entries(more)) await server.open(name, text);
    assert.deepEqual(await placesAt('definition', 'loose/budget.yaml', 'app: w|eb'), ['loose/web.yaml']);
    assert.deepEqual(await placesAt('references', 'loose/web.yaml', ' labels: {app: w|eb'), [
      'loose/budget.yaml',
      'loose/web.yaml',
    ]);
    for (const name of Object.keys(more)) await server.close(name);
  });

  it('follows, finds, completes and renames paths', async () => {
    assert.deepEqual(await placesAt('definition', PROD, './apps/p|rod'), ['apps/prod/kustomization.yaml']);
    assert.deepEqual(await placesAt('references', 'apps/prod/kustomization.yaml', '../ba|se'), [
      'apps/prod/kustomization.yaml',
      'apps/staging/kustomization.yaml',
    ]);
    assert.deepEqual(await offersAfter(PROD, './apps/prod', './apps/|'), [
      './apps/base',
      './apps/prod',
      './apps/staging',
    ]);
    assert.deepEqual(await offersAfter('apps/base/kustomization.yaml', '- web.yaml', '- |'), [
      'extra.yaml',
      'web.yaml',
    ]);
    assert.deepEqual(edited(await askAt('rename', PROD, './apps/p|rod', { newName: 'live' })), {
      ...replaced('apps/prod', 'apps/live', PROD),
      'apps/prod': 'apps/live',
    });
  });

  it('updates the paths to and from what moves, and keeps the key of a generated file', async () => {
    assert.deepEqual(
      await moved(WEB, 'apps/base/web/app.yaml'),
      replaced('web.yaml', 'web/app.yaml', 'apps/base/kustomization.yaml'),
    );
    assert.deepEqual(await moved('apps/prod', 'apps/live/eu'), {
      ...replaced('apps/prod', 'apps/live/eu', PROD),
      ...replaced('../base', '../../base', 'apps/prod/kustomization.yaml'),
    });
    assert.deepEqual(
      await moved('apps/prod/index.html', 'apps/prod/home.html'),
      replaced('index.html', 'index.html=home.html', 'apps/prod/kustomization.yaml'),
    );
  });

  it('offers to list an unlisted file', async () => {
    const range = { start: { line: 3, character: 9 }, end: { line: 3, character: 9 } };
    const [{ edit }] = await server.ask('codeAction', 'apps/base/extra.yaml', { range, context: { diagnostics: [] } });
    assert.deepEqual(edited(edit), replaced(/$/, '  - extra.yaml\n', 'apps/base/kustomization.yaml'));
  });

  it('says how much of a file is judged, and what would raise that', async () => {
    const coverageOf = async (name, text?) => {
      if (text) await server.open(name, text);
      return (await request(GET_STATUS, { uri: server.uri(name) })).coverage;
    };
    assert.deepEqual(await coverageOf(SETTINGS), { percent: 100, remedies: [] });
    const values = release(
      'shop/web',
      'chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: a}}}, values: {a: 1, b: 2}',
    );
    assert.match((await coverageOf('release.yaml', values)).remedies[0], /Download Charts/);
    assert.equal((await coverageOf('loose.yaml', files[SETTINGS])).percent, 75);
    const { percent, remedies } = await coverageOf(
      'pool.yaml',
      'apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\n',
    );
    assert.equal(percent, 0);
    assert.match(remedies[0], /CRD of Pool/);
  });
});
