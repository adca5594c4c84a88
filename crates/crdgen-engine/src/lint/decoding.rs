//! What the decoder could not take from a manifest, as findings.

use std::collections::HashSet;

use crate::model::{Crd, Finding, Junctor, Keyword, Path, Problem, ProblemKind, Step};

/// Reports `problems`, and then the findings in `others` that do not merely follow from a problem. Such
/// findings arise because the model is blank wherever the manifest could not be decoded.
pub(super) fn merge(crd: &Crd, problems: &[Problem], mut others: Vec<Finding>) -> Vec<Finding> {
    let refused = || problems.iter().filter(|p| p.kind != ProblemKind::Ignored);
    let blanks: HashSet<_> = refused().map(|problem| problem.at.steps()).collect();
    let untyped: HashSet<_> = (blanks.iter().filter_map(|steps| steps.split_last()))
        .filter(|(last, _)| matches!(last, Step::Field(name) if name == "$ref"))
        .map(|(_, schema)| schema)
        .collect();
    if !blanks.is_empty() {
        others.retain(|finding| {
            let steps = finding.source.as_ref().unwrap_or(&finding.path).steps();
            !(0..=steps.len()).any(|length| {
                blanks.contains(&steps[..length]) || untyped.contains(&steps[..length])
            })
        });
    }
    let findings = problems.iter().map(|problem| finding(crd, problem));
    findings.chain(others).collect()
}

fn finding(crd: &Crd, problem: &Problem) -> Finding {
    let field = field_of(crd, &problem.at);
    let (version, path) = match field {
        Some((version, path)) => (Some(version.to_owned()), path),
        None => (None, problem.at.clone()),
    };
    Finding {
        version,
        ..problem.finding(path).with_source(problem.at.clone())
    }
}

/// The version and field whose schema holds the place `at`. Undoes [`Path::in_manifest`].
fn field_of<'c>(crd: &'c Crd, at: &Path) -> Option<(&'c str, Path)> {
    let &Step::Index(index) = at.steps().get(2)? else {
        return None;
    };
    let mut rest = (at.steps()).strip_prefix(Path::root().in_manifest(index).steps())?;
    let mut path = Path::root();
    while let [Step::Field(keyword), after @ ..] = rest {
        let step;
        (step, rest) = match (keyword.as_str(), after) {
            ("properties", [name, after @ ..]) => (name.clone(), after),
            ("items", [_, ..]) => (Step::Items, after),
            ("additionalProperties", [_, ..]) => (Step::Values, after),
            ("not", _) => (Step::Not, after),
            (word, [Step::Index(index), after @ ..]) => match Junctor::parse(word) {
                Some(junctor) => (Step::Branch(junctor, *index), after),
                None => break,
            },
            _ => break,
        };
        path.push(step);
    }
    Some((&crd.versions.get(index)?.name, path))
}
