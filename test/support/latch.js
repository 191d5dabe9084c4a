/** Holds the first caller of `pass` until `open` is called. `reached` says when it has come. */
export function createLatch() {
  let arrive;
  let open;
  let isUsed = false;
  const reached = new Promise((resolve) => (arrive = resolve));
  const opened = new Promise((resolve) => (open = resolve));
  return {
    reached,
    open,
    async pass() {
      if (isUsed) return;
      isUsed = true;
      arrive();
      await opened;
    },
  };
}

/** A `wrap` for `startSite` that replaces methods of each page index. */
export function wrapIndexes(replace) {
  return (backend) => {
    const index = (name) => ({
      ...backend.store.index(name),
      ...replace(backend.store.index(name), name),
    });
    return { ...backend, store: { ...backend.store, index } };
  };
}
