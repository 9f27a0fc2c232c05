import type { Diagnosis } from '../../engine/finding';
import { gapInCluster, obstaclesInCluster, type Obstacle } from '../../engine/upgrade/cluster';
import { FileUpgrade } from '../../engine/upgrade/files';
import { stepsBetween, type Step } from '../../engine/upgrade/route';
import { isNewerThanKnown } from '../../kubernetes/api/release';
import { clusterOf, clusterSnapshot } from '../../kubernetes/cluster/questions';
import { componentTable } from '../../kubernetes/components/table';
import type { Database } from '../../project/database';
import { knownReleases } from '../../schema/pack';
import { counted } from '../../text/wording';
import { compareVersions, minorVersion } from '../../values/versions';
import { CONNECTION_FLAGS, readCluster } from '../flags/cluster';
import { TEXT_OR_JSON, UsageError, type Arguments, type Command } from '../command';
import { printJson, printLines, withoutRunnerCommands } from '../output/print';
import { Places } from '../formats/places';
import { kubernetesVersion, SETTINGS_FLAGS, settingsFrom } from '../flags/settings';
import { notCheckedIn, openTargets, orCurrentFolder, refuseEmptyTargets } from '../workspace/targets';

const MAX_STEPS = 30;

interface Plan {
  readonly from: string;
  readonly to: string;
  readonly kubespray: { readonly version: string; readonly isAssumed: boolean } | undefined;
  /** The first is the present release. */
  readonly steps: readonly (Step & { readonly findings: readonly Obstacle[] })[];
  readonly notChecked: readonly string[];
}

export const upgradeCommand: Command = {
  name: 'upgrade',
  operands: '[PATH... | -]',
  summary: 'List what stops working at each minor release on the way to a newer Kubernetes.',
  flags: {
    to: { value: '1.37', help: 'The release to reach; by default the newest known one' },
    from: { value: '1.33', help: "The present release; by default the cluster's, or the one that the files name" },
    'kubespray-version': { ...SETTINGS_FLAGS['kubespray-version']!, help: 'The present Kubespray release' },
    format: TEXT_OR_JSON,
    cluster: { help: 'Look at a live cluster; it is only read' },
    ...CONNECTION_FLAGS,
  },
  async run(args) {
    const isJson = args.wantsJson();
    args.refuseWithout('cluster', Object.keys(CONNECTION_FLAGS));
    const plan = await planOf(args);
    await (isJson ? printJson(plan) : printLines(linesOf(plan).map(withoutRunnerCommands)));
    return plan.steps.some(({ findings }) => findings.length > 0) ? 1 : 0;
  },
};

async function planOf(args: Arguments): Promise<Plan> {
  const [given, to = knownReleases().at(-1)!] = ['from', 'to'].map((flag) =>
    minorVersion(kubernetesVersion(args, flag) ?? ''),
  );
  const operands = args.has('cluster') ? args.operands : orCurrentFolder(args.operands);
  const targets = openTargets(operands, { settings: settingsFrom(args) });
  const files = new FileUpgrade(targets.workspace, targets.includes);
  if (!args.has('cluster')) refuseEmptyTargets(targets, [...targets.streams, ...targets.folders]);
  const live = args.has('cluster') ? await liveDatabase(args, to) : undefined;

  const from = given ?? minorVersion((live && clusterOf(live)?.version) ?? '') ?? files.presentRelease;
  if (from === undefined) throw new UsageError('nothing names the present release; give it as in --from 1.33');
  if (compareVersions(from, to) > 0) throw new UsageError(`the present release, ${from}, is newer than ${to}`);
  if (![from, to].every((release) => release.startsWith('1.')) || compareVersions(to, from) > MAX_STEPS)
    throw new UsageError(`there is no way from Kubernetes ${from} to ${to}`);
  const kubespray = files.kubesprayRelease(from);
  const route = [
    { kubernetes: from, kubespray: kubespray ? [kubespray.version] : [] },
    ...stepsBetween(from, to, kubespray?.version),
  ];

  const inFiles = files.findingsBy(route);
  const places = new Places(targets);
  const asObstacle = (finding: Diagnosis) => ({
    rule: finding.rule,
    place: places.placeOf(finding),
    message: finding.message,
  });
  const seen = new Set<string>();
  const isNew = ({ place, message }: Obstacle) => !seen.has(place + message) && seen.add(place + message);
  const steps = route.map((step, index) => ({
    ...step,
    findings: [
      ...inFiles[index]!.map(asObstacle),
      ...(live ? obstaclesInCluster(live, step.kubernetes).filter(isNew) : []),
    ],
  }));
  const notChecked = [
    ...notCheckedIn(targets).map(({ reason }) => reason),
    ...(live ? [...live.read(clusterSnapshot).notChecked, gapInCluster(live, from) ?? []].flat() : []),
    ...limitsOf(from, to),
  ];
  return { from, to, kubespray, steps, notChecked };
}

/** In a workspace of its own, since files beside a cluster are judged for that cluster's release. */
async function liveDatabase(args: Arguments, to: string): Promise<Database> {
  const { workspace } = openTargets([]);
  await readCluster(args, workspace, () => obstaclesInCluster(workspace.db, to));
  return workspace.db;
}

function limitsOf(from: string, to: string): string[] {
  const { releases, lastRun } = componentTable();
  return [
    compareVersions(from, releases[0]!) < 0 &&
      `in which release before ${releases[0]} a field, flag or feature gate went`,
    compareVersions(to, lastRun) > 0 &&
      `changes to flags and feature gates after ${lastRun}, but for the announced ones`,
    isNewerThanKnown(to) && `releases after ${knownReleases().at(-1)}, but for their planned API removals`,
  ].filter((limit) => limit !== false);
}

function linesOf({ from, to, kubespray, steps, notChecked }: Plan): string[] {
  const tool = (step: Step, index: number) => {
    if (!kubespray) return '';
    if (step.kubespray.length === 0) return ', which no known Kubespray release installs';
    const doubt = index === 0 && kubespray.isAssumed ? ' (assumed; see --kubespray-version)' : '';
    return `, with Kubespray ${step.kubespray.join(', then ')}${doubt}`;
  };
  const sections = steps.flatMap((step, index) => [
    `${index === 0 ? 'Now on' : 'Upgrade to'} Kubernetes ${step.kubernetes}${tool(step, index)}`,
    ...step.findings.map(({ place, message, rule }) => `  ${place}: ${message} [${rule}]`),
    ...(step.findings.length === 0 && index > 0 ? ['  Nothing found.'] : []),
    '',
  ]);
  const total = steps.reduce((sum, { findings }) => sum + findings.length, 0);
  const summary = `${counted(total, 'thing')} to change between ${from} and ${to}.`;
  return [...sections, ...notChecked.map((reason) => `Not checked: ${reason}`), summary];
}
