import { availableParallelism } from 'node:os';

/** Does each job; by default as many at once as there are processors. */
export async function inParallel<Job>(
  jobs: Iterable<Job>,
  run: (job: Job) => Promise<void>,
  atOnce = Math.min(availableParallelism(), 8),
): Promise<void> {
  const waiting = [...jobs].values();
  const work = async () => {
    for (const job of waiting) await run(job);
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}
