// What building a kustomization brought to light, for the rules of this family.
import type { Build, Problem } from '../../deploy/kustomize/builder';
import { isKustomizationFile } from '../../deploy/kustomize/kustomization';
import { kustomizeBuildOf } from '../../deploy/units/builds';
import { buildIn, deploymentsAt, nameOfDeployment } from '../../deploy/units/deployments';
import { homeOf } from '../../deploy/units/ids';
import { Node } from '../../text/tree';
import { changeTo, fileRule, type FileRule, type RuleContext, type RuleInfo } from '../rule';

interface NamedBuild {
  readonly build: Build;
  readonly name: string;
  readonly home: string;
}

/** A file's deployments and the bases below them, which may be ignored files; for a base or a component, its own level. */
export function buildsOf({ db, file }: RuleContext): NamedBuild[] {
  const deployments = deploymentsAt(db, file);
  if (deployments.length === 0 && !isKustomizationFile(file)) return [];
  const ids = new Set(deployments.length === 0 ? [file] : deployments);
  const builds: NamedBuild[] = [];
  for (const id of ids) {
    const build = db.get(kustomizeBuildOf, buildIn(id));
    if (build) builds.push({ build, name: db.get(nameOfDeployment, id), home: homeOf(buildIn(id)) });
    if (deployments.length === 0) break;
    for (const { found, expects } of build?.links ?? [])
      if (found.is === 'kustomization' && expects === 'either') ids.add(found.path);
  }
  return builds;
}

/** A rule that reports one kind of problem. */
export function problemRule(kind: Problem['kind'], info: RuleInfo): FileRule {
  return fileRule({ ...info, fileKinds: ['data'], check: (context) => reportProblems(context, kind) });
}

export function reportProblems(context: RuleContext, kind: Problem['kind']): void {
  for (const { build, name, home } of context.once(buildsOf)) {
    for (const { at, message, severity, related, meant } of build.problems.filter((problem) => problem.kind === kind)) {
      const fix = meant !== undefined && at instanceof Node ? changeTo(at, meant) : undefined;
      const dependsOnBuild =
        at.source.file !== home && (kind === 'no match' || kind === 'patch' || kind === 'duplicate');
      context.report(at, message, { severity, related, fix, scope: dependsOnBuild ? name : undefined });
    }
  }
}
