/** Runs asynchronous tasks one at a time, in the order given. A task that fails rejects only its own promise. */
export function taskQueue() {
  let last: Promise<unknown> = Promise.resolve();
  return <Result>(task: () => Result | Promise<Result>): Promise<Result> => {
    const result = last.then(task);
    // It keeps no result alive.
    last = Promise.allSettled([result]).then(() => {});
    return result;
  };
}
