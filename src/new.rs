//! `crdgen new`: writes a small operator, with one kind and its generator.

use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use crdgen_core::Crds;
use crdgen_core::toolkit::{Outcome, eprint_line, with_help};
use serde_json::json;

use crate::scaffold::changes::Changes;
use crate::scaffold::{self, GeneratorCrate, source};

/// The folder of the generator's crate.
const GENERATOR: &str = "crdgen";

/// The crates that the operator uses, and the names that cargo keeps for itself.
const TAKEN_CRATE_NAMES: [&str; 18] = [
    "alloc",
    "build",
    "core",
    "crdgen",
    "crdgen_core",
    "deps",
    "examples",
    "futures",
    "incremental",
    "k8s_openapi",
    "kube",
    "proc_macro",
    "schemars",
    "serde",
    "serde_json",
    "std",
    "test",
    "tokio",
];

/// The types that the kind's module, and the code that is derived in it, use by these names.
const TAKEN_TYPE_NAMES: [&str; 11] = [
    "Box",
    "CustomResource",
    "Default",
    "Deserialize",
    "JsonSchema",
    "Option",
    "Result",
    "Self",
    "Serialize",
    "String",
    "Vec",
];

/// Start an operator with one kind, a generator, a test and a CI step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen new queues --group mq.example.com --kind Queue")]
pub(super) struct Args {
    /// The folder to write, whose name becomes the package's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The API group: a domain that you own, such as `mq.example.com`
    #[arg(long)]
    group: String,
    /// The first kind, such as `Queue`
    #[arg(long)]
    kind: String,
    #[command(flatten)]
    source: source::Flags,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        let folder = resolved(&self.folder)?;
        let name = package_name(&folder)?;
        self.check_names()?;
        let source = self.source.source()?;
        let library = name.replace('-', "_");
        let generator = GeneratorCrate {
            name: format!("{name}-crdgen"),
            dependencies: [
                (
                    "crdgen",
                    source.dependency(&folder.join(GENERATOR), &["cli"]),
                ),
                (
                    "kube",
                    r#"{ version = "5", default-features = false }"#.to_owned(),
                ),
                (
                    name,
                    r#"{ path = "..", default-features = false }"#.to_owned(),
                ),
            ]
            .map(|(name, dependency)| (name.to_owned(), dependency))
            .into(),
            kinds: vec![format!("{library}::{}", self.kind)],
            settings: Vec::new(),
            is_standalone: false,
        };
        let context = json!({
            "name": name,
            "library": library,
            "group": self.group,
            "kind": self.kind,
            "crdgen": source.dependency(&folder, &[]),
        });
        let mut files = scaffold::render(crdgen_templates::OPERATOR, &context)?;
        for (path, text) in generator.files()? {
            files.insert(format!("{GENERATOR}/{path}"), text);
        }
        let mut paths = files.keys().map(|path| self.folder.join(path));
        if let Some(path) = paths.find(|path| path.symlink_metadata().is_ok()) {
            return Err(with_help(
                format!("{} exists, so nothing was written", path.display()),
                "name a new folder, or run `crdgen init` in an operator that exists",
            ));
        }
        let mut changes = Changes::default();
        for (path, text) in scaffold::formatted(files, &folder)? {
            changes.create(&folder.join(path), &text)?;
        }
        changes.keep();
        eprint_line(&format!(
            "created the operator `{name}` in {}, with the kind {} in src/lib.rs",
            self.folder.display(),
            self.kind
        ));
        eprint_line("Next, run `crdgen generate` there, and commit what it writes.");
        Ok(Outcome::Clean)
    }

    /// Holds the group and the kind to Rust's rules, and to the API server's.
    fn check_names(&self) -> anyhow::Result<()> {
        let Self { group, kind, .. } = self;
        ensure!(
            kind.starts_with(|c: char| c.is_ascii_uppercase())
                && kind.chars().all(|c| c.is_ascii_alphanumeric()),
            "`{kind}` cannot be a kind: write letters and digits, starting with a capital, as in `MessageQueue`"
        );
        ensure!(
            !TAKEN_TYPE_NAMES.contains(&kind.as_str()),
            "the operator's code needs the name `{kind}` for another type: choose another `--kind`"
        );
        let plural = format!("{}s", kind.to_lowercase());
        let schema = json!({"openAPIV3Schema": {"type": "object"}});
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {
                "group": group,
                "names": {"kind": kind, "plural": plural},
                "scope": "Namespaced",
                "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": schema}],
            },
        });
        let findings = Crds::parse("the new CRD", &crd.to_string())?.lint();
        if let Some(error) = findings.iter().find(|finding| finding.is_error()) {
            bail!(
                "Kubernetes refuses the kind `{kind}` in the group `{group}`: {}; a group is a domain of yours in lower case, such as `mq.example.com`",
                error.message()
            );
        }
        Ok(())
    }
}

/// The absolute path without symbolic links, of a folder that need not exist.
fn resolved(folder: &Path) -> anyhow::Result<PathBuf> {
    let folder = path::absolute(folder)?;
    let through = |above: &Path| {
        let real = above.canonicalize().ok()?;
        Some(real.join(folder.strip_prefix(above).ok()?))
    };
    let real = folder.ancestors().find_map(through);
    real.with_context(|| format!("cannot reach {}", folder.display()))
}

fn package_name(folder: &Path) -> anyhow::Result<&str> {
    let name = folder.file_name().and_then(|name| name.to_str());
    let name = name.unwrap_or_default();
    let library = name.replace('-', "_");
    // `gen` became a keyword in the 2024 edition, and syn still takes it for an identifier.
    let is_identifier = syn::parse_str::<syn::Ident>(&library).is_ok() && library != "gen";
    ensure!(
        is_identifier
            && name.starts_with(|c: char| c.is_ascii_lowercase())
            && (library.chars()).all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'))
            && !TAKEN_CRATE_NAMES.contains(&library.as_str()),
        "`{name}` cannot name the operator's package: choose a folder such as `queue-operator`, in lower case, that is not named after a Rust keyword or a crate that the operator uses"
    );
    Ok(name)
}
