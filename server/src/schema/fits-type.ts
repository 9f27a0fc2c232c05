import type { Schema } from './schema';
import type { Node } from '../text/tree';

/** Whether Go can decode the value into its field. */
export function fitsType(node: Node, { type, format }: Schema): boolean {
  switch (node.type) {
    case 'null':
    case 'unknown':
      return true;
    case 'map':
      return type === 'object' || type === 'any';
    case 'list':
      return (
        type === 'array' ||
        type === 'any' ||
        (format === 'byte' && node.items.every(({ number = -1 }) => number === (number & 0xff)))
      );
    case 'boolean':
      return type === 'boolean' || type === 'any';
    case 'string':
      return type === 'string' || type === 'int-or-string' || type === 'quantity' || type === 'any';
    case 'number': {
      if (type !== 'integer' && type !== 'int-or-string')
        return type === 'number' || type === 'quantity' || type === 'any';
      const value = node.number!;
      const isNarrow = format === 'int32' || type === 'int-or-string';
      return (
        Number.isInteger(value) && (isNarrow ? value >= -(2 ** 31) && value < 2 ** 31 : Math.abs(value) <= 2 ** 63)
      );
    }
  }
}
