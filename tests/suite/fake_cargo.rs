//! A cargo that builds nothing, for the tests of commands that would build a generator.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::common::Sandbox;

/// Reads metadata with the real cargo, and answers a build with the script `.tools/generator`.
const CARGO: &str = r#"#!/bin/sh
tools=$(dirname "$0")
[ "$1" = build ] || exec "$REAL_CARGO" "$@"
echo "$(basename "$PWD") $*" >>"$tools/builds"
if [ -e "$tools/broken" ]; then
    printf '%s\n' '{"message": {"level": "error", "rendered": "error: no such type\n"}}'
    exit 101
fi
echo '{"message": {"level": "warning", "rendered": "warning: unused"}}'
echo "{\"executable\": \"$tools/generator\"}"
"#;

/// A repository in which every generator is this shell script.
pub(crate) fn with_generator(script: &str) -> Sandbox {
    let sandbox = Sandbox::new()
        .file(".git/keep", "")
        .file(".tools/builds", "")
        .file(".tools/cargo", CARGO)
        .file(".tools/generator", format!("#!/bin/sh\n{script}\n"));
    let tool = |name: &str| sandbox.path().join(".tools").join(name);
    for name in ["cargo", "generator"] {
        fs::set_permissions(tool(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let cargo = tool("cargo").display().to_string();
    sandbox
        .env("CARGO", &cargo)
        .env("REAL_CARGO", env!("CARGO"))
}

/// The manifest of a package that depends on this version of kube.
pub(crate) fn package(name: &str, kube: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[dependencies]\nkube = \"{kube}\"\n"
    )
}

/// The source of a public kind. `api` is its group and version.
pub(crate) fn kind(api: &str, kind: &str) -> String {
    let (group, version) = api.split_once('/').unwrap();
    format!(
        "#[derive(kube::CustomResource)]\n#[kube(group = {group:?}, version = {version:?}, kind = {kind:?})]\npub struct {kind}Spec {{}}\n"
    )
}
