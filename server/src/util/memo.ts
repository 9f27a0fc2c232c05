/** Remembers the last answer of a pure function, for one that is asked about the same thing many times in a row. */
export function rememberLast<Argument, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  let isEmpty = true;
  let lastArgument: Argument;
  let lastResult: Result;
  return (argument) => {
    if (isEmpty || argument !== lastArgument) {
      lastResult = compute(argument);
      lastArgument = argument;
      isEmpty = false;
    }
    return lastResult;
  };
}

/** Remembers the answers of a pure function of texts that recur, such as label keys. */
export function remember<Result>(compute: (text: string) => Result, capacity = 10_000): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined || results.has(text)) return known as Result;
    if (results.size >= capacity) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}

/** Remembers what a pure function makes of an object that never changes, for as long as that lives. */
export function rememberEach<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key)!;
  };
}
