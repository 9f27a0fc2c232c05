import type { Resource } from '../resource';

/** What a dry run sends for an object. Its verdict is filed under this, so an edit that changes the object outdates it. */
export function submissionOf({ root }: Resource): string {
  const object = root.toJSON() as { metadata?: object };
  // An exported object carries these, and an apply is refused for them alone.
  return JSON.stringify({
    ...object,
    metadata: { ...object.metadata, managedFields: undefined, resourceVersion: undefined, uid: undefined },
  });
}
