/** Runs `task` one call at a time. All calls that come meanwhile make one more. */
export function coalesced(task: () => Promise<void>): () => void {
  let isRunning = false;
  let isDue = false;
  const work = async () => {
    isRunning = true;
    while (isDue) {
      isDue = false;
      await task();
    }
    isRunning = false;
  };
  return () => {
    isDue = true;
    if (!isRunning) void work();
  };
}
