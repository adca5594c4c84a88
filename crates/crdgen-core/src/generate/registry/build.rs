//! Registered types to CRDs: kube gives the names, columns and subresources, and we the schema.

use std::collections::BTreeMap;

use crdgen_engine::model::{Crd, Finding, LintRule, Path, Problem};
use crdgen_engine::{lint, threads, validate};
use serde_json::Value;

use super::built::Kinds;
use super::conversion::{self, RustType};
use super::versions::{self, Part};
use super::{Entry, Manifest, Places, RegisteredType, Registry, Settings, edit, only, overflow};
use crate::attribute::without_kubes_schema;
use crate::generate::lower::{self, Gates, Lowered, SchemarsOutput};
use crate::generate::panics;
use crate::generate::probe::{self, AllowedRepairs};
use crate::generate::stated::{Gated, HasStated};
use crate::marker::{Addition, with_open_gates};

impl Registry {
    /// The group, version and kind of every entry, in any channel. `None` if some entry gives no CRD.
    pub(crate) fn kinds(&self) -> Option<Vec<[String; 3]>> {
        let mut kinds = Vec::new();
        for entry in &self.entries {
            let manifest = match entry {
                Entry::Type(kind) => without_kubes_schema(|| panics::catch(&kind.crd)).ok()?,
                Entry::ReadyMade(manifest) => manifest.clone(),
            };
            let crd = Crd::decode(&manifest.ok()?).value;
            for version in crd.versions {
                kinds.push([crd.group.clone(), version.name, crd.names.kind.clone()]);
            }
        }
        Some(kinds)
    }

    /// The CRDs with these gates open.
    pub(super) fn build_kinds(&self, gates: Gates) -> Kinds {
        let mut settings = self.settings.clone();
        settings.lowering.gates = gates;
        let is_in_channel = |(_, entry): &(usize, &Entry)| match entry {
            Entry::Type(kind) => {
                !(kind.options.gates.iter()).any(|gate| settings.lowering.gates.hides(gate))
            }
            Entry::ReadyMade(_) => true,
        };
        let mut built = Kinds {
            places: Places::new(self.package, settings.lowering.gates.open.clone()),
            ..Kinds::default()
        };
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        let entries = Vec::from_iter(self.entries.iter().enumerate().filter(is_in_channel));
        let parts = threads::map(&entries, |&(index, entry)| match entry {
            Entry::Type(kind) => kind.build(&settings),
            Entry::ReadyMade(manifest) => ready_made(manifest, index + 1),
        });
        for (part, (_, entry)) in parts.into_iter().zip(entries) {
            match part {
                Ok(mut part) => {
                    if let Entry::Type(kind) = entry {
                        built.places.add(&part.crd, kind.schema, &kind.options);
                    }
                    built.findings.append(&mut part.findings);
                    self.settings.add_metadata(&mut part.crd);
                    let version = (part.crd.name().to_owned(), part.version().to_owned());
                    built.types.extend(part.rust_type.map(|ty| (version, ty)));
                    let kind = (part.crd.group.clone(), part.crd.names.kind.clone());
                    kinds.entry(kind).or_default().push(part);
                }
                Err(finding) => built.findings.push(*finding),
            }
        }
        for parts in kinds.values_mut() {
            let mut overflows = Vec::new();
            for part in parts.iter_mut() {
                let version = part.version().to_owned();
                overflows.extend(part.overflows.drain(..).map(|one| (version.clone(), one)));
            }
            let warning = parts
                .first()
                .and_then(|part| overflow::warning(&part.crd, &overflows));
            built.findings.extend(warning);
        }
        let merge = |parts| versions::merge(parts, &mut built.findings);
        built.definitions = kinds.into_values().filter_map(merge).collect();
        built.definitions.sort_by(|a, b| a.name().cmp(b.name()));
        for definition in &mut built.definitions {
            conversion::attach(&self.conversion, &mut definition.crd);
        }
        built.conversion = self.conversion.clone();
        let clashes = versions::name_clashes(built.crds());
        built.findings.extend(clashes);
        built
    }
}

/// `position` counts the registry's entries from 1.
fn ready_made(manifest: &Manifest, position: usize) -> Result<Part, Box<Finding>> {
    let name = format!("entry {position} of the registry");
    let manifest = as_crd(manifest.as_ref()).map_err(|fault| {
        let help = "give `register_crd` one CRD as a value; parse YAML text first";
        let finding = Finding::new(
            LintRule::WrongFieldType,
            Path::root(),
            format!("{name} {fault}"),
        );
        Box::new(finding.with_help(help))
    })?;
    let decoded = Crd::decode(manifest);
    Ok(Part {
        problems: Some(
            decoded
                .problems
                .into_iter()
                .map(Problem::left_out)
                .collect(),
        ),
        ..Part::new(decoded.value, name)
    })
}

fn as_crd<'m>(manifest: Result<&'m Value, &String>) -> Result<&'m Value, String> {
    let manifest = manifest.map_err(|cause| format!("cannot be written as JSON: {cause}"))?;
    if manifest["apiVersion"] == Crd::API_VERSION && manifest["kind"] == Crd::KIND {
        Ok(manifest)
    } else {
        Err(format!("is not an `{}` {}", Crd::API_VERSION, Crd::KIND))
    }
}

impl RegisteredType {
    fn build(&self, settings: &Settings) -> Result<Part, Box<Finding>> {
        let mut part = self.lower_and_probe(settings)?;
        let lowering = &settings.lowering;
        if !lowering.starts_from_kube || lowering.is_like_kube || self.options.is_like_kube {
            return Ok(part);
        }
        let mut like_kube = settings.clone();
        like_kube.lowering.is_like_kube = true;
        // If kube has no schema for the type, there is nothing to keep.
        let Ok(kubes) = self.lower_and_probe(&like_kube) else {
            return Ok(part);
        };
        if !lowering.adds(Addition::VariantFields) {
            let mut plain = settings.clone();
            plain.lowering.left_out.extend(Addition::beyond_kube());
            let crd = if plain.lowering.left_out == lowering.left_out {
                part.crd.clone()
            } else {
                self.lower_and_probe(&plain)?.crd
            };
            only::keep_what_would_break(&kubes, crd, &mut part, settings.targets());
        }
        only::take_descriptions(&kubes, &mut part);
        Ok(part)
    }

    fn lower_and_probe(&self, settings: &Settings) -> Result<Part, Box<Finding>> {
        let is_like_kube = settings.lowering.is_like_kube || self.options.is_like_kube;
        let targets = settings.targets();
        let short_name = self.name.rsplit("::").next().unwrap_or_default();
        let source = || {
            let mut source = SchemarsOutput::new(short_name, self.schema);
            self.options.mark(&mut source);
            source
        };
        let gates = &settings.lowering.gates;
        let (outline, source) = threads::join(
            || with_open_gates(&gates.open, || self.outline(is_like_kube)),
            || with_open_gates(&gates.open, || panics::catch(source)),
        );
        let source = source.map_err(|cause| {
            let help = "look at its hand-written `JsonSchema`, `schema_with` and default functions";
            self.failure(
                LintRule::KubePanic,
                format!("building its schema panics on this type: {cause}"),
                help,
            )
        })?;
        let mut crd = outline?;
        let has_status = crd
            .versions
            .iter()
            .any(|version| version.subresources.status);
        let kubes = crd
            .versions
            .first_mut()
            .and_then(|version| version.schema.take());
        let Lowered {
            mut schema,
            mut findings,
            additions,
        } = match kubes {
            _ if !is_like_kube => lower::lower(&source, has_status, &settings.lowering, targets),
            Some(kubes) => lower::like_kube(kubes, &source, &settings.lowering, targets),
            None => {
                let message =
                    "`like_kube` takes the schema from kube, which writes none for this type";
                let help = "remove `#[kube(schema = \"disabled\")]`, or register this kind without `like_kube`";
                return Err(self.failure(LintRule::MissingSchema, message.to_owned(), help));
            }
        };
        for gate in &self.options.gates {
            findings.extend(gates.unknown(gate));
            schema.stated_mut().gates.push((gate.clone(), Gated::Node));
        }
        let overflows = if is_like_kube {
            overflow::find(&schema, targets.oldest())
        } else {
            validate::fit_bounds(&mut schema, targets);
            Vec::new()
        };
        crd.versions.truncate(1);
        if let Some(version) = crd.versions.first_mut() {
            version.schema = Some(schema);
        }
        let is_sound = !findings.iter().any(Finding::is_error);
        let is_probed = is_sound && !self.options.is_unprobed;
        let mut probed = Vec::new();
        if is_probed {
            let adds = |addition, path: &Path| additions.has(addition, path);
            let allowed = if is_like_kube {
                AllowedRepairs::None
            } else {
                AllowedRepairs::Adding(&adds)
            };
            // A CRD that does not compile is never written, so its copy's repairs are not needed.
            let mut copy = lint::without_uncompilable(&crd, targets);
            let subject = copy.as_mut().unwrap_or(&mut crd);
            probed = probe::probe(subject, self.round_trip, allowed, targets.oldest());
        }
        for root in crd
            .versions
            .iter_mut()
            .flat_map(|version| &mut version.schema)
        {
            if !is_like_kube {
                lower::tag_rules::add(root, &additions, targets);
                lower::defaults::finish(root, targets);
            }
            findings.extend(lower::defaults::of_today(root));
            // The marker `Keywords` is applied again, because a repair may have changed one of its
            // keywords.
            lower::verbatim::apply(root);
        }
        let option_findings = self.options.apply(&mut crd);
        if !self.options.edits.is_empty() {
            findings.extend(edit::apply(&self.options.edits, &mut crd));
            // An edit may mend what the probe found, or break what it passed. It is never repaired.
            if is_probed {
                probed = probe::probe(
                    &mut crd,
                    self.round_trip,
                    AllowedRepairs::None,
                    targets.oldest(),
                );
            }
        }
        // Where lowering has already warned, its warning is kept: it gives the cause, and the probe
        // gives only one value.
        probed.retain(|new| {
            !findings
                .iter()
                .any(|old| old.rule == new.rule && new.path.starts_with(&old.path))
        });
        findings.append(&mut probed);
        for finding in &mut findings {
            finding.resource = Some(crd.name().to_owned());
            finding.version = crd.versions.first().map(|version| version.name.clone());
        }
        findings.extend(option_findings);
        Ok(Part {
            is_storage: self.options.storage,
            rust_type: Some(RustType {
                name: self.name,
                round_trip: (!self.options.is_unprobed).then_some(self.round_trip),
            }),
            findings,
            overflows,
            ..Part::new(crd, self.name.to_owned())
        })
    }

    /// The CRD from kube's own `crd()`. It keeps kube's schema only under `like_kube`.
    fn outline(&self, is_like_kube: bool) -> Result<Crd, Box<Finding>> {
        let outline = || {
            let mut manifest = (self.crd)()?;
            match manifest.pointer_mut("/spec/versions/0/schema/openAPIV3Schema") {
                Some(root @ Value::Object(_)) if is_like_kube => self.options.mark_kubes(root),
                Some(root) => *root = Value::Null,
                None => {}
            }
            Ok(Crd::decode(&manifest).value)
        };
        let (result, help) = if is_like_kube {
            let help = "kube cannot describe it: register this kind without `like_kube`, and put `#[crdgen::api]` on its spec";
            (panics::catch(outline), help)
        } else {
            let help = "crdgen needs no schema from kube: put `#[crdgen::api]` on the kind's spec, above the derive";
            (without_kubes_schema(|| panics::catch(outline)), help)
        };
        result.and_then(|crd| crd).map_err(|cause| {
            self.failure(
                LintRule::KubePanic,
                format!("kube's own `crd()` panics on this type: {cause}"),
                help,
            )
        })
    }

    fn failure(&self, rule: LintRule, message: String, help: &str) -> Box<Finding> {
        Box::new(Finding {
            rust: Some(self.name.to_owned()),
            ..Finding::new(rule, Path::root(), message).with_help(help)
        })
    }
}
