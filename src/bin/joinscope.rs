#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    joinscope::terminal()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
