//! Cutting text between characters. The standard library has these from Rust 1.91 on.

/// The last place at or before byte `index` where a character starts.
pub fn floor_boundary(text: &str, index: usize) -> usize {
    let mut before = 0..=index.min(text.len());
    before.rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// The first place at or after byte `index` where a character starts, or the end.
pub fn ceil_boundary(text: &str, index: usize) -> usize {
    let mut after = index..text.len();
    (after.find(|&at| text.is_char_boundary(at))).unwrap_or(text.len())
}
