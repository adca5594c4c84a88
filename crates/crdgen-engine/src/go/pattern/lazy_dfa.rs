//! A quicker answer for a pattern that meets many texts, as in a file of many objects.

use std::cell::RefCell;
use std::sync::Arc;

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::pikevm::PikeVM;

/// Each thread keeps the states of the first patterns that it meets, so memory stays bounded.
const PATTERNS: usize = 64;
const BYTES_EACH: usize = 64 << 10;

thread_local!(static KEPT: RefCell<Vec<LazyDfa>> = const { RefCell::new(Vec::new()) });

struct LazyDfa {
    source: Arc<PikeVM>,
    dfa: DFA,
    states: Cache,
}

/// Whether `machine` matches in `text`, or `None` if there is no room for the states.
pub(super) fn is_match(machine: &Arc<PikeVM>, text: &str) -> Option<bool> {
    KEPT.with_borrow_mut(|kept| {
        let known = (kept.iter()).position(|one| Arc::ptr_eq(&one.source, machine));
        let index = known.unwrap_or(kept.len());
        if known.is_none() && index < PATTERNS {
            kept.push(LazyDfa::new(machine)?);
        }
        let LazyDfa { dfa, states, .. } = kept.get_mut(index)?;
        let found = dfa.try_search_fwd(states, &Input::new(text).earliest(true));
        Some(found.ok()?.is_some())
    })
}

impl LazyDfa {
    fn new(machine: &Arc<PikeVM>) -> Option<Self> {
        // The DFA gives up when its states are thrown away sooner than they are used again.
        let config = DFA::config()
            .cache_capacity(BYTES_EACH)
            .minimum_cache_clear_count(Some(3))
            .minimum_bytes_per_state(Some(10));
        let dfa = DFA::builder()
            .configure(config)
            .build_from_nfa(machine.get_nfa().clone())
            .ok()?;
        Some(Self {
            source: Arc::clone(machine),
            states: dfa.create_cache(),
            dfa,
        })
    }
}
