import { outputsOf } from '../../kubernetes/references/outputs';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import { builtInKindsNamed } from '../../schema/pack';
import type { Node } from '../../text/tree';

/** Custom kinds that only configure or observe, and make no pod, Service or Secret. */
const PASSIVE_KIND =
  /(Route|Monitor|Policy|Rule|Issuer|Store|Autoscaler|Repository|ScaledObject|VirtualService|Middleware|(Back|Front)endConfig)$/;

/** The custom resources beside an object from which an operator may make objects that no file shows. */
export function operatorsBeside(scope: Scope): Resource[] {
  return scope.companions().filter((other) => {
    const { kind = '', group = '' } = other;
    const isBuiltIn = builtInKindsNamed(kind).length > 0 && (!group.includes('.') || group.endsWith('.k8s.io'));
    return !isBuiltIn && !PASSIVE_KIND.test(kind) && !podTemplateOf(other) && outputsOf(other).length === 0;
  });
}

/** Operators name what they make after their resource, or as one of its fields says. */
export function mayMake({ name, writtenName, root }: Resource, text: string): boolean {
  return (
    [name, writtenName].some((own) => own === undefined || `-${text}-`.includes(`-${own}-`)) || mentions(root, text)
  );
}

function mentions(node: Node, text: string): boolean {
  return node.kind === 'scalar' ? node.text === text : node.children.some((child) => mentions(child, text));
}
