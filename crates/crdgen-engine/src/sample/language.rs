//! The strings that patterns allow. Walking their automata side by side finds a string that some
//! match and another does not, or proves that there is none.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Input, MatchKind};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::Allowance;
use crate::go::pattern;
use crate::model::Memo;

/// The most steps that one search takes, even if its allowance is larger.
const MAX_STEPS: usize = 1_000_000;
const STEPS_PER_PATTERN: usize = 50;
/// The cost of reading one letter in one automaton, or of visiting one state at one length.
const STEPS_PER_MOVE: usize = 4;
/// How many bytes of searches and their results are remembered.
const KEPT_BYTES: usize = 8 << 20;
const MAX_AUTOMATON_BYTES: usize = 8 << 20;
/// The characters to prefer, where any of several would do.
const READABLE: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ\
                        -._/:!#$%&()*+,;<=>?@[]^`{|}~'\"\\ é\t\n";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum StringSearch {
    Text(String),
    /// No string meets the demands.
    Nothing,
    /// A pattern is invalid, or too large to explore within the allowance.
    Unknown,
}

impl StringSearch {
    pub(crate) fn text(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text),
            Self::Nothing | Self::Unknown => None,
        }
    }
}

/// Finds the shortest string of an allowed length that all of `matching` match and `avoiding` does not.
pub(crate) fn shortest(
    matching: &[&str],
    avoiding: Option<&str>,
    lengths: RangeInclusive<usize>,
    allowance: &Allowance,
) -> StringSearch {
    static KNOWN: LazyLock<Memo<(StringSearch, usize)>> = LazyLock::new(Memo::default);
    if lengths.is_empty() {
        return StringSearch::Nothing;
    }
    if matching.is_empty() && avoiding.is_none() {
        return StringSearch::Text("a".repeat(*lengths.start()));
    }
    let search = |allowance: &Allowance| {
        (Product::new(matching, avoiding, allowance))
            .and_then(|mut product| product.search(lengths.clone()))
            .unwrap_or(StringSearch::Unknown)
    };
    if allowance.left() <= MAX_STEPS {
        return search(allowance);
    }
    let to_the_limit = || {
        let own = Allowance::of(MAX_STEPS);
        (search(&own), own.spent())
    };
    let bytes = |(found, _): &(StringSearch, _)| match found {
        StringSearch::Text(text) => text.len(),
        StringSearch::Nothing | StringSearch::Unknown => 0,
    };
    let question = format!("{matching:?} {avoiding:?} {lengths:?}");
    let (found, steps) = KNOWN.get_within(KEPT_BYTES, &question, to_the_limit, bytes);
    // A remembered search is paid for again, so that no result depends on which thread came first.
    allowance.affords(steps);
    found
}

/// One pattern's progress. A pattern may match anywhere, so a match is final.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Running(LazyStateID),
    Decided(bool),
}

struct Automaton {
    dfa: DFA,
    cache: Cache,
    must_match: bool,
}

impl Automaton {
    fn new(hir: &Hir, must_match: bool) -> Option<Self> {
        let config = thompson::Config::new()
            .which_captures(WhichCaptures::None)
            .nfa_size_limit(Some(MAX_AUTOMATON_BYTES));
        let nfa = thompson::Compiler::new()
            .configure(config)
            .build_from_hir(hir)
            .ok()?;
        // Clearing the cache would renumber the states, so a full cache is an error.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(MAX_AUTOMATON_BYTES)
            .minimum_cache_clear_count(Some(0));
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache();
        Some(Self {
            dfa,
            cache,
            must_match,
        })
    }

    fn start(&mut self) -> Option<State> {
        let start = self
            .dfa
            .start_state_forward(&mut self.cache, &Input::new(""));
        start.ok().map(State::Running)
    }

    fn step(&mut self, mut state: State, letter: char) -> Option<State> {
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            let State::Running(id) = state else { break };
            state = match self.dfa.next_state(&mut self.cache, id, byte).ok()? {
                id if id.is_match() || id.is_dead() => State::Decided(id.is_match()),
                id => State::Running(id),
            };
        }
        Some(state)
    }

    fn is_content_at_end(&mut self, state: State) -> Option<bool> {
        let matched = match state {
            State::Decided(matched) => matched,
            State::Running(id) => self
                .dfa
                .next_eoi_state(&mut self.cache, id)
                .ok()?
                .is_match(),
        };
        Some(matched == self.must_match)
    }
}

/// Several automata that read the same string. Its states are numbered as they are met.
struct Product<'a> {
    allowance: &'a Allowance,
    automata: Vec<Automaton>,
    alphabet: Vec<char>,
    states: Vec<Vec<State>>,
    numbers: HashMap<Vec<State>, usize>,
    moves: HashMap<usize, Vec<(char, usize)>>,
}

impl<'a> Product<'a> {
    fn new(matching: &[&str], avoiding: Option<&str>, allowance: &'a Allowance) -> Option<Self> {
        let mut classes = HashSet::new();
        let mut hirs = Vec::new();
        let patterns = matching.iter().map(|&source| (source, true));
        for (source, must_match) in patterns.chain(avoiding.map(|source| (source, false))) {
            allowance.affords(STEPS_PER_PATTERN).then_some(())?;
            let hir = pattern::hir(source).ok()?;
            collect_classes(&hir, &mut classes);
            hirs.push((hir, must_match));
        }
        let alphabet = alphabet(&classes);
        let letters = ClassUnicode::new(alphabet.iter().map(|&c| ClassUnicodeRange::new(c, c)));
        let automaton = |(hir, must_match)| {
            Automaton::new(&pattern::narrowed(&hir, &letters, u32::MAX), must_match)
        };
        let mut automata: Vec<_> = hirs.into_iter().map(automaton).collect::<Option<_>>()?;
        let start = automata
            .iter_mut()
            .map(Automaton::start)
            .collect::<Option<Vec<_>>>()?;
        Some(Self {
            allowance,
            automata,
            alphabet,
            numbers: HashMap::from([(start.clone(), 0)]),
            states: vec![start],
            moves: HashMap::new(),
        })
    }

    /// Breadth first. Lengths past the least need not be told apart.
    fn search(&mut self, lengths: RangeInclusive<usize>) -> Option<StringSearch> {
        struct Visit {
            state: usize,
            length: usize,
            from: Option<(usize, char)>,
        }
        let (least, most) = lengths.into_inner();
        let mut visits = vec![Visit {
            state: 0,
            length: 0,
            from: None,
        }];
        let mut seen = HashSet::from([(0, 0)]);
        let allowance = self.allowance;
        for index in (0..).take_while(|_| allowance.affords(STEPS_PER_MOVE)) {
            let Some(&Visit {
                state,
                length,
                from,
            }) = visits.get(index)
            else {
                return Some(StringSearch::Nothing);
            };
            if length >= least && self.accepts(state)? {
                let way = std::iter::successors(from, |&(before, _)| visits[before].from);
                let letters: Vec<_> = way.map(|(_, letter)| letter).collect();
                return Some(StringSearch::Text(letters.into_iter().rev().collect()));
            }
            if length == most {
                continue;
            }
            let length = length + 1;
            for &(letter, state) in self.moves(state)? {
                if seen.insert((state, length.min(least))) {
                    visits.push(Visit {
                        state,
                        length,
                        from: Some((index, letter)),
                    });
                }
            }
        }
        None
    }

    fn accepts(&mut self, state: usize) -> Option<bool> {
        let mut parts = self.automata.iter_mut().zip(&self.states[state]);
        parts.try_fold(true, |all, (automaton, &state)| {
            Some(all && automaton.is_content_at_end(state)?)
        })
    }

    /// The letters after which every automaton may still be content, and where they lead.
    fn moves(&mut self, state: usize) -> Option<&Vec<(char, usize)>> {
        if !self.moves.contains_key(&state) {
            let steps = STEPS_PER_MOVE * self.alphabet.len() * self.automata.len();
            self.allowance.affords(steps).then_some(())?;
            let mut moves: Vec<(char, usize)> = Vec::new();
            for &letter in &self.alphabet {
                let parts = self.automata.iter_mut().zip(&self.states[state]);
                let next = parts.map(|(automaton, &state)| automaton.step(state, letter));
                let next: Vec<_> = next.collect::<Option<_>>()?;
                let mut parts = self.automata.iter().zip(&next);
                if parts.any(|(automaton, &state)| state == State::Decided(!automaton.must_match)) {
                    continue;
                }
                let number = *self.numbers.entry(next).or_insert_with_key(|next| {
                    self.states.push(next.clone());
                    self.states.len() - 1
                });
                if moves.iter().all(|&(_, known)| known != number) {
                    moves.push((letter, number));
                }
            }
            self.moves.insert(state, moves);
        }
        self.moves.get(&state)
    }
}

/// A set of characters, as rising ranges.
pub(super) type Ranges = Vec<(char, char)>;

pub(super) fn ranges(class: &Class) -> Ranges {
    match class {
        Class::Unicode(class) => class.iter().map(|r| (r.start(), r.end())).collect(),
        Class::Bytes(class) => class
            .iter()
            .map(|r| (r.start().into(), r.end().into()))
            .collect(),
    }
}

pub(super) fn contains(ranges: &Ranges, letter: char) -> bool {
    let index = ranges.partition_point(|&(_, end)| end < letter);
    ranges.get(index).is_some_and(|&(start, _)| start <= letter)
}

fn collect_classes(hir: &Hir, classes: &mut HashSet<Ranges>) {
    match hir.kind() {
        HirKind::Literal(literal) => {
            classes.extend(
                String::from_utf8_lossy(&literal.0)
                    .chars()
                    .map(|c| vec![(c, c)]),
            );
        }
        HirKind::Class(class) => classes.extend([ranges(class)]),
        // Line and word boundaries depend on these.
        HirKind::Look(_) => classes.extend([
            vec![('\n', '\n')],
            vec![('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')],
        ]),
        kind => kind
            .subs()
            .iter()
            .for_each(|sub| collect_classes(sub, classes)),
    }
}

/// One character of each kind that the classes tell apart.
fn alphabet(classes: &HashSet<Ranges>) -> Vec<char> {
    let edges = classes.iter().flatten();
    let mut edges: Vec<_> = edges
        .flat_map(|&(start, end)| [Some(start), (end..=char::MAX).nth(1)])
        .flatten()
        .chain(['\0'])
        .collect();
    edges.sort_unstable();
    edges.dedup();
    let mut kinds = HashSet::new();
    let kind = |letter| {
        classes
            .iter()
            .map(|class| contains(class, letter))
            .collect::<Vec<_>>()
    };
    READABLE
        .chars()
        .chain(edges)
        .filter(|&letter| kinds.insert(kind(letter)))
        .collect()
}
