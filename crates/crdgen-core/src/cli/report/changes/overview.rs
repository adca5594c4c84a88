//! The counts that a report starts with: how many changes each CRD has, and under which rules.

use std::collections::BTreeMap;

use crdgen_engine::model::Keyword;

use super::fold::{Folded, Section};

pub(super) struct CrdCounts<'r> {
    pub crd: &'r str,
    by_section_and_rule: BTreeMap<Section, BTreeMap<&'static str, usize>>,
}

/// The CRDs with the worst changes are first. A change to a shared type counts for each CRD that
/// uses the type. A report of a single change in a single CRD needs no overview.
pub(super) fn overview<'r>(folded: &[Folded<'r>]) -> Vec<CrdCounts<'r>> {
    let mut by_crd = BTreeMap::<_, BTreeMap<_, BTreeMap<_, usize>>>::new();
    for one in folded {
        for crd in one.crds() {
            let rules = by_crd.entry(crd).or_default().entry(one.section);
            let count = rules.or_default().entry(one.change.rule.as_str());
            *count.or_default() += 1;
        }
    }
    if folded.len() == 1 && by_crd.len() == 1 {
        return Vec::new();
    }
    let counts = |(crd, by_section_and_rule)| CrdCounts {
        crd,
        by_section_and_rule,
    };
    let mut overview = Vec::from_iter(by_crd.into_iter().map(counts));
    overview.sort_by_key(|counts| counts.by_section_and_rule.keys().next().copied());
    overview
}

impl CrdCounts<'_> {
    /// `3 breaking (2 bound-changed, 1 field-removed), 1 to review (rule-added), 4 compatible`
    pub(super) fn text(&self) -> String {
        let part = |(section, rules): (&Section, &BTreeMap<&str, usize>)| {
            let total = section.count(rules.values().sum());
            if *section > Section::Review {
                return total;
            }
            let rule = |(rule, number): (&&str, &usize)| match rules.len() {
                1 => (*rule).to_owned(),
                _ => format!("{number} {rule}"),
            };
            let rules = Vec::from_iter(rules.iter().map(rule));
            format!("{total} ({})", rules.join(", "))
        };
        Vec::from_iter(self.by_section_and_rule.iter().map(part)).join(", ")
    }
}
