// Limits how often an asynchronous task runs.

/**
 * Wraps `task` so that only one call runs at a time. Any calls made meanwhile are merged into one
 * more.
 */
export function coalesced(task: () => Promise<void>): () => void {
  let isRunning = false;
  let isPending = false;
  const work = async () => {
    isRunning = true;
    while (isPending) {
      isPending = false;
      await task();
    }
    isRunning = false;
  };
  return () => {
    isPending = true;
    if (!isRunning) void work();
  };
}
