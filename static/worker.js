// Does one request on the page's own compiled program. `src/ui/worker.rs` is the other side.

/** @param {MessageEvent<[string, WebAssembly.Module, ArrayBuffer[]]>} message */
onmessage = async ({ data: [script, module, request] }) => {
  const program = await import(script).catch(() => undefined);
  if (!program) return postMessage("missing");
  try {
    await program.default({ module_or_path: module });
    program.work(request);
  } catch {
    postMessage("failed");
  }
};
