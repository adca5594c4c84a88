//! The built-in templates of crdgen.
//!
//! A package holds only the files below its own folder. So this folder is a crate, and the
//! templates need neither a copy nor a symbolic link.

macro_rules! templates {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!($name))),+]
    };
}

/// Each template's name and source.
pub const ALL: &[(&str, &str)] = templates![
    "chart/Chart.yaml.j2",
    "chart/crd.yaml.j2",
    "chart/values.yaml.j2",
    "header.txt.j2",
    "kustomization.yaml.j2",
    "rbac.yaml.j2",
    "reference.md.j2",
    "sample.yaml.j2",
];

/// The generator's crate that `crdgen new` and `crdgen init` write: each file's path and template.
pub const GENERATOR: &[(&str, &str)] = &[
    ("Cargo.toml", include_str!("generator/Cargo.toml.j2")),
    ("src/lib.rs", include_str!("generator/lib.rs.j2")),
    ("src/main.rs", include_str!("generator/main.rs.j2")),
];

/// The other files that `crdgen new` writes.
pub const OPERATOR: &[(&str, &str)] = &[
    (".crdgen.yaml", include_str!("operator/crdgen.yaml.j2")),
    (
        ".github/workflows/ci.yml",
        include_str!("operator/ci.yml.j2"),
    ),
    (".gitignore", include_str!("operator/gitignore.j2")),
    ("Cargo.toml", include_str!("operator/Cargo.toml.j2")),
    ("Makefile", include_str!("operator/Makefile.j2")),
    ("README.md", include_str!("operator/README.md.j2")),
    ("crdgen/tests/crds.rs", include_str!("operator/test.rs.j2")),
    ("src/lib.rs", include_str!("operator/lib.rs.j2")),
    ("src/main.rs", include_str!("operator/main.rs.j2")),
];
