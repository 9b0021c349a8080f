//! Runs the built `joinscope` command.

// Each test program uses a part of this.
#![allow(dead_code)]

use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Answer {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("exit {:?} and no JSON: {}", self.status, self.stderr))
    }

    /// The field and the message of a refusal, which must come with exit status 1.
    pub fn refusal(&self) -> (String, String) {
        assert_eq!(self.status, Some(1), "not refused: {:.200}{}", self.stdout, self.stderr);
        let error = &self.json()["error"];
        let text = |name: &str| error[name].as_str().expect("a refusal has a field and a message").to_owned();
        (text("field"), text("message"))
    }
}

pub fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

pub fn joinscope(command: &str, file: &Path) -> Answer {
    with_arguments([command.as_ref(), file.as_os_str()])
}

pub fn with_arguments(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Answer {
    let output = Command::new(env!("CARGO_BIN_EXE_joinscope")).args(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Answer { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A folder of its own for one test's files, removed afterwards.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> Scratch {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        let name = format!("{}-{}", std::process::id(), NEXT.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        std::fs::create_dir_all(&folder).unwrap();
        Scratch(folder)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub fn ask(&self, command: &str, scenario: &Value) -> Answer {
        joinscope(command, &self.write("scenario.json", scenario.to_string()))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

pub fn ask(command: &str, scenario: &Value) -> Answer {
    Scratch::new().ask(command, scenario)
}
