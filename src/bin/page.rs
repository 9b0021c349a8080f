fn main() {
    #[cfg(target_arch = "wasm32")]
    joinscope::page();
}
