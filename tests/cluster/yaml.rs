//! Seeded random YAML, which we must read or refuse as kubectl does.

use std::collections::BTreeMap;

use crdgen_engine::manifest::{self, Cause};
use crdgen_engine::model::{FileName, same_value};
use fastrand::Rng;
use serde_json::Value;

use crate::common::Sandbox;
use crate::common::random::rounds;
use crate::server;

const WORDS: &str = "a|b|c d|é|1|0x1f|1e3|.5|-|on|~|null|2024-01-02|1:30|a:b|a#b|http://x/?y|<<|=|''|'a''b'|\"\"|\"a\\n\\x41\"|\"a\\/\"|&x a|*x|!!str 1|!t a|!!int '1'|! 1|[]|{}|[a, b]|{a: b}|[a: b]|{a}|&x {c: 1}";
const SIGNS: [&str; 38] = [
    ": ", ":", "- ", "-", "? ", "?", ", ", ",", "[", "]", "{", "}", "'", "\"", " #", "#", "|", ">",
    "|+", ">-", "|2", "\\", " ", " ", "\t", "\n", "\n ", "\n  ", "\n   ", "\n\n", "&x", "*x", "!",
    "%", "@", "\n...\n", "\u{85}", "\u{2028}",
];

fn block(random: &mut Rng, indent: usize) -> String {
    let word = |random: &mut Rng| random.choice(Vec::from_iter(WORDS.split('|'))).unwrap();
    let (is_list, margin) = (random.usize(..3) == 0, " ".repeat(indent));
    let entry = |_| {
        let start = if is_list {
            "-".to_owned()
        } else if random.usize(..4) == 0 {
            format!("{}:", word(random))
        } else {
            format!("k{}:", random.u16(..))
        };
        let value = match random.usize(..8) {
            0 | 1 if indent < 5 => {
                let indent = indent + random.usize(..3);
                format!("\n{}", block(random, indent))
            }
            2 => {
                let header = random.choice(["|", ">", "|-", ">+", "|1"]).unwrap();
                let lines = (0..3).map(|_| {
                    format!(
                        "{margin}{}\n",
                        random.choice([" a", " b ", "  c", "", " "]).unwrap()
                    )
                });
                format!(" {header}\n{}", String::from_iter(lines))
            }
            _ => format!(" {}\n", word(random)),
        };
        format!("{margin}{start}{value}")
    };
    (0..2).map(entry).collect()
}

fn document(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut spec = block(&mut random, 1);
    for _ in 0..random.usize(..4) {
        let at = spec.floor_char_boundary(random.usize(..=spec.len()));
        let end = spec.ceil_char_boundary(at + random.usize(..2));
        spec.replace_range(at..end, random.choice(SIGNS).unwrap());
    }
    format!(
        "apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: n{seed}, annotations: {{x: &x y1}}}}\nspec:\n{spec}"
    )
}

#[test]
fn yaml_is_read_and_refused_as_by_kubectl() {
    let seeds = 0..8000 * rounds();
    let sandbox = seeds.clone().fold(Sandbox::new(), |sandbox, seed| {
        sandbox.file(&format!("{seed}.yaml"), document(seed))
    });
    let folder = sandbox.path().to_str().unwrap();
    let printed = server::kubectl(&["label", "--local", "-f", folder, "a=b", "-o=json"]).stdout;
    let objects = serde_json::Deserializer::from_str(&printed)
        .into_iter::<Value>()
        .map(Result::unwrap);
    let theirs: BTreeMap<_, _> = objects
        .map(|object| {
            (
                object["metadata"]["name"].as_str().unwrap().to_owned(),
                object,
            )
        })
        .collect();
    let mut wrong = Vec::new();
    for seed in seeds.clone() {
        let ours = manifest::read_bytes(FileName::new("f"), document(seed).into());
        let theirs = theirs
            .get(&format!("n{seed}"))
            .map(|object| &object["spec"]);
        let agrees = match (ours.errors.first(), theirs) {
            // kubectl keeps the later of two equal keys, and we refuse to guess.
            (Some(error), _) => theirs.is_none() || matches!(error.cause, Cause::DuplicateKey(_)),
            (None, theirs) => {
                theirs.is_some_and(|theirs| same_value(theirs, &ours.documents[0].value["spec"]))
            }
        };
        if !agrees {
            let read = ours
                .documents
                .first()
                .map(|document| document.value["spec"].to_string());
            wrong.push(format!(
                "{:?}: kubectl {theirs:?}, we {read:?} {:?}",
                document(seed).split_once("spec:").unwrap().1,
                ours.errors.first().map(ToString::to_string)
            ));
        }
    }
    println!("kubectl reads {} of {}", theirs.len(), seeds.end);
    assert!(theirs.len() as u64 > seeds.end / 4 && (theirs.len() as u64) < seeds.end * 3 / 4);
    assert!(
        wrong.is_empty(),
        "{} differ:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}
