// `include_dir!` does not tell Cargo about a lesson that is added, renamed or removed.
fn main() {
    println!("cargo::rerun-if-changed=static/lessons");
}
