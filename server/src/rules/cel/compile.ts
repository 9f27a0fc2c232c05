import type { Variables } from '../../kubernetes/cel/checker';
import type { CelType } from '../../kubernetes/cel/types';
import type { Node } from '../../text/tree';

/** Compiles the string in a field and gives its type. Without `results`, any type will do. */
export type Compile = (field: Node | undefined, variables: Variables, results?: readonly string[]) => CelType;
