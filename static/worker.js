// Runs one job on the page's own compiled program. `src/ui/worker.rs` is the other side.

/** @param {MessageEvent<[string, WebAssembly.Module, Uint8Array]>} message */
onmessage = async ({ data: [script, module, job] }) => {
  try {
    const program = await import(script);
    await program.default({ module_or_path: module });
    program.work(job);
  } catch {
    postMessage(null);
  }
};
