/** For what may fail without harm, such as reading a cache or a file that need not exist. */
export function unlessItFails<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
