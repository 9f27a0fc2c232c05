/** Remembers the last answer of a pure function, for one that is asked about the same thing many times in a row. */
export function rememberLast<Argument, Result>(compute: (argument: Argument) => Result): (argument: Argument) => Result {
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
