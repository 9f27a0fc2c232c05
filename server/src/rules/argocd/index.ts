import { onlyWhen, type ResourceContext } from '../rule';
import { generator } from './generator';
import { namespace } from './namespace';
import { project } from './project';
import { syncOption } from './sync-option';

export const argocdRules = [
  ...onlyWhen(({ resource }: ResourceContext) => resource.group === 'argoproj.io', [project, namespace, generator]),
  syncOption,
];
