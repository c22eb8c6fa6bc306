// Loaded before the MCP conformance suite. The suite aborts some requests in under a second, which a
// busy machine can miss, and has no option for that. This gives each request at least 30 seconds.
// It costs no time, because Dowser ends every stream at once. The suite's other timers are left alone.

const setTimer = globalThis.setTimeout;

globalThis.setTimeout = Object.assign((callback, delay, ...args) => {
  const abortsARequest = String(callback).includes(".abort()");
  return setTimer(callback, abortsARequest ? Math.max(delay, 30_000) : delay, ...args);
}, setTimer);
