// What an upgrade breaks in files: the rules run once for each release, and a finding belongs to the first that has it.
import { inventoriesOf } from '../../ansible/inventory/inventory';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { writtenVariables } from '../../ansible/variables/precedence';
import { kubernetesDocuments } from '../../kubernetes/classify';
import { plannedRelease } from '../../kubernetes/components/table';
import { givenSettings, settingsFor } from '../../project/settings';
import { configurationsIn } from '../../rules/component/sources';
import { fileRange, type FileRange } from '../../text/source';
import { compareVersions, minorVersion } from '../../values/versions';
import type { Diagnosis } from '../finding';
import type { Workspace } from '../workspace';
import { installs, type Step } from './route';

/** Of what the first release already has, only these findings concern an upgrade. */
const ABOUT_RELEASES =
  /^(version\/(removed|unserved)-api|component\/(unknown-flag|feature-gate|admission-plugin)|kubeadm\/(api-version|feature-gate)|kubespray\/(removed-variable|component-setting))$/;
/** What still works, and the version numbers that an upgrade changes anyway. */
const ROUTINE = /^(version\/deprecated-api|kubeadm\/kubernetes-version|kubeproof\/.*)$/;

const placeOf = ({ file, start }: FileRange) => `${file} ${start}`;

export class FileUpgrade {
  private readonly files: readonly string[];

  constructor(
    private readonly workspace: Workspace,
    private readonly includes: (path: string) => boolean,
  ) {
    this.files = [...workspace.files].filter(includes);
    workspace.checkAll();
  }

  /** The setting, or else the oldest release that a file installs. */
  get presentRelease(): string | undefined {
    const { db } = this.workspace;
    const chosen = this.files.map((file) => minorVersion(settingsFor(db, file).kubernetesVersion ?? ''));
    const installed = () => [
      ...this.kubeVersions.map(({ text }) => minorVersion(text)),
      ...this.files
        .flatMap((file) => kubernetesDocuments(db, file))
        .flatMap(({ root }) => (root ? configurationsIn(root) : []))
        .map(({ release }) => release),
    ];
    return oldest(chosen) ?? oldest(installed());
  }

  /** Of the Kubespray inventories' releases, the oldest. One that nothing names is the first to install `from`. */
  kubesprayRelease(from: string): { version: string; isAssumed: boolean } | undefined {
    const found = this.inventories.flatMap(({ target: { releases, basis } }) => {
      const release = releases.find((each) => installs(each, from)) ?? releases[0];
      return release ? { version: release.version, isAssumed: basis !== 'named' } : [];
    });
    return found.sort((a, b) => compareVersions(a.version, b.version))[0];
  }

  /** What is already broken in the first step's release, and then what each further step adds. */
  findingsBy(steps: readonly Step[]): Diagnosis[][] {
    const { workspace, includes } = this;
    const { db } = workspace;
    const given = db.read(givenSettings);
    const pins = new Set(this.kubeVersions.map((field) => placeOf(fileRange(field))));
    const seen = new Set<string>();
    let { kubesprayVersion } = given;
    return steps.map(({ kubernetes, kubespray }, index) => {
      kubesprayVersion = kubespray.at(-1) ?? kubesprayVersion;
      db.set(givenSettings, { ...given, kubernetesVersion: kubernetes, kubesprayVersion });
      db.set(plannedRelease, kubernetes);
      workspace.checkAll();
      const keyOf = (finding: Diagnosis) => `${finding.rule} ${placeOf(finding)}`;
      const fresh = workspace
        .allDiagnoses()
        .filter(({ file, rule, severity }) => includes(file) && /error|warning/.test(severity) && !ROUTINE.test(rule))
        .filter((finding) => !seen.has(keyOf(finding)) && !pins.has(placeOf(finding)));
      for (const finding of fresh) seen.add(keyOf(finding));
      return index === 0 ? fresh.filter(({ rule }) => ABOUT_RELEASES.test(rule)) : fresh;
    });
  }

  private get inventories() {
    const { db } = this.workspace;
    return [...new Set(this.files.flatMap((file) => inventoriesOf(db, file)))].flatMap((inventory) => {
      const target = db.get(kubesprayTarget, inventory);
      return target ? { inventory, target } : [];
    });
  }

  private get kubeVersions() {
    const variables = this.inventories.flatMap(({ inventory }) => this.workspace.db.get(writtenVariables, inventory));
    return variables.filter(({ name }) => name === 'kube_version');
  }
}

function oldest(releases: readonly (string | undefined)[]): string | undefined {
  return releases.filter((release) => release !== undefined).sort(compareVersions)[0];
}
