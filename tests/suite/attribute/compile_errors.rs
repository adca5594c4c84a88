//! Compiles a file of mistakes, and checks the message of each error and the token that it points at.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

const MISTAKES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/data/attribute_mistakes.rs"
);

/// The folder of this test program, and the newest build of the library in it. Using that build
/// spares the test a second build of every dependency.
fn built_library() -> (PathBuf, PathBuf) {
    let folder = env::current_exe().unwrap().parent().unwrap().to_owned();
    let is_library = |file: &fs::DirEntry| {
        let name = file.file_name().into_string().unwrap();
        name.starts_with("libcrdgen-") && name.ends_with(".rlib")
    };
    let builds = fs::read_dir(&folder).unwrap().flatten().filter(is_library);
    let newest = builds.max_by_key(|file| file.metadata().unwrap().modified().unwrap());
    (folder, newest.unwrap().path())
}

#[test]
fn each_mistake_is_one_error_at_its_token() {
    let (folder, library) = built_library();
    let out = tempfile::tempdir().unwrap();
    let compiled = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args([
            MISTAKES,
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=json",
        ])
        .arg(format!("--out-dir={}", out.path().display()))
        .arg(format!("-Ldependency={}", folder.display()))
        .arg(format!("--extern=crdgen={}", library.display()))
        .output()
        .unwrap();

    let source = fs::read_to_string(MISTAKES).unwrap();
    let lines = Vec::from_iter(source.lines());
    let mut reported = Vec::new();
    for line in String::from_utf8(compiled.stderr).unwrap().lines() {
        let error: Value = serde_json::from_str(line).unwrap();
        let mut spans = error["spans"].as_array().unwrap().iter();
        let Some(mut span) = spans.find(|span| span["is_primary"] == true) else {
            continue;
        };
        // An error inside one of the standard macros is shown at the call of that macro.
        while span["file_name"] != MISTAKES {
            span = span["expansion"].get("span").expect(line);
        }
        let number = |key: &str| span[key].as_u64().unwrap() as usize;
        let token = source
            .get(number("byte_start")..number("byte_end"))
            .unwrap_or_default();
        let message = error["message"].as_str().unwrap();
        reported.push((number("line_start"), format!("{token} => {message}")));
    }
    // A comment `//^ token => message` is about the line above it. The compiler's own messages
    // change between releases, so the comment gives only their start.
    let expected = (lines.iter().enumerate())
        .filter_map(|(above, line)| Some((above, line.trim().strip_prefix("//^ ")?)));
    let mut missing = Vec::new();
    for (line, text) in expected {
        match (reported.iter()).position(|(at, error)| *at == line && error.starts_with(text)) {
            Some(index) => drop(reported.remove(index)),
            None => missing.push((line, text)),
        }
    }
    assert!(
        missing.is_empty() && reported.is_empty(),
        "missing: {missing:#?}\nunexpected: {reported:#?}"
    );
}
