// Decides which tab may change a stored piece: the first that has it open.

export class PieceLock {
  /** Without the Web Locks API, as on plain HTTP, every tab may. */
  isHeld: boolean;

  private readonly released = new AbortController();

  constructor(id: string, isNew: boolean) {
    this.isHeld = isNew || !("locks" in navigator);
    if (!("locks" in navigator)) return;
    const { signal } = this.released;
    const hold = () => {
      this.isHeld = true;
      return new Promise((resolve) =>
        signal.aborted ? resolve(null) : (signal.onabort = resolve),
      );
    };
    // A browser that forbids storage also forbids locks.
    navigator.locks
      .request(`walk-playground/${id}`, { signal }, hold)
      .catch(() => (this.isHeld = true));
  }

  release(): void {
    this.released.abort();
  }
}
