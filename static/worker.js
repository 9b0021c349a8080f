// Carries out one request with the page's own compiled program. `src/ui/worker.rs` is the other side.

/** @param {MessageEvent<[import("./loader.js").Program, WebAssembly.Module, ArrayBuffer[]]>} message */
onmessage = async ({ data: [program, core, request] }) => {
  let failure = "missing";
  try {
    // The loader imports the bindings too. Asking for both at once saves a round trip.
    const [{ load }] = await Promise.all([import(program.files.loader), import(program.files.bindings)]);
    const { exports } = await load({ ...program, core }, () => (failure = "missing"));
    failure = "failed";
    exports.work(request);
  } catch {
    postMessage(failure);
  }
};
