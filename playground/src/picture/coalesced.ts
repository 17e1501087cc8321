/** Runs `task` one call at a time. All calls that come meanwhile make one more. */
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
