//! Covering a trace's instructions with as few handlers as possible.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::fused::FUSED;
use super::general::GENERAL;
use super::handler::Handler;
use crate::instruction::{Form, Instruction};

static BY_GENERAL_FORM: LazyLock<FxHashMap<Form, [Handler; 2]>> = LazyLock::new(|| {
    let pairs = GENERAL.iter().copied().flatten();
    pairs.map(|[plain, journalling]| (plain.forms[0], [plain.run, journalling.run])).collect()
});

#[derive(Clone, Copy)]
struct Node {
    id: usize,
    handler: Option<Handler>,
}

const ROOT: usize = 0;

/// The fused sequences as a trie: from a node, by an exact form, to the next.
static TRIE: LazyLock<FxHashMap<(usize, Form), Node>> = LazyLock::new(|| {
    let mut trie = FxHashMap::default();
    for pattern in FUSED {
        let mut parent = ROOT;
        for (index, &form) in pattern.forms.iter().enumerate() {
            let id = trie.len() + 1;
            let node = trie.entry((parent, form)).or_insert(Node { id, handler: None });
            if index + 1 == pattern.forms.len() {
                node.handler = Some(pattern.run);
            }
            parent = node.id;
        }
    }
    trie
});

pub(super) fn has_handler(form: Form) -> bool {
    BY_GENERAL_FORM.contains_key(&form)
}

pub(super) fn journalling_handler(form: Form) -> Handler {
    BY_GENERAL_FORM[&form][1]
}

/// For each instruction, the handler that starts the cheapest way from there to the end.
pub(super) fn choose_handlers(instructions: &[Instruction]) -> Vec<Handler> {
    const FUSED_COST: u32 = 2;
    const GENERAL_COST: u32 = 3;
    let exact: Vec<_> = instructions.iter().map(Instruction::exact_form).collect();
    let mut handlers: Vec<_> =
        instructions.iter().map(|each| BY_GENERAL_FORM[&each.form][0]).collect();
    let mut cost_from = vec![0; exact.len() + 1];
    for start in (0..exact.len()).rev() {
        cost_from[start] = cost_from[start + 1] + GENERAL_COST;
        let mut parent = ROOT;
        for end in start..exact.len() {
            let Some(node) = TRIE.get(&(parent, exact[end])) else { break };
            let cost = cost_from[end + 1] + FUSED_COST;
            if let Some(handler) = node.handler
                && cost <= cost_from[start]
            {
                (handlers[start], cost_from[start]) = (handler, cost);
            }
            parent = node.id;
        }
    }
    handlers
}
