import type { Schema } from './schema';
import type { Node } from '../text/tree';

/** Whether Go can decode the value into its field. */
export function fitsType(node: Node, { type, format }: Schema): boolean {
  if (type === 'any') return true;
  switch (node.type) {
    case 'null':
    case 'unknown':
      return true;
    case 'map':
      return type === 'object';
    case 'list':
      return (
        type === 'array' || (format === 'byte' && node.items.every(({ number = -1 }) => number === (number & 0xff)))
      );
    case 'boolean':
      return type === 'boolean';
    case 'string':
      return type === 'string' || type === 'int-or-string' || type === 'quantity';
    case 'number': {
      if (type !== 'integer' && type !== 'int-or-string') return type === 'number' || type === 'quantity';
      const value = node.number!;
      if (!Number.isInteger(value)) return false;
      const isNarrow = format === 'int32' || type === 'int-or-string';
      return isNarrow ? value >= -(2 ** 31) && value < 2 ** 31 : Math.abs(value) <= 2 ** 63;
    }
  }
}
