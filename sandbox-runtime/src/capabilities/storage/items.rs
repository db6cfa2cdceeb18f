//! A store's items in memory.

use std::collections::HashMap;

use super::text::StoredText;

/// What an item costs besides its key and value.
const ITEM_OVERHEAD: usize = 32;

#[derive(Default)]
pub(super) struct Items {
    /// Each value has its rank in the order of insertion, so that a removal moves nothing.
    ranked: HashMap<StoredText, (u64, StoredText)>,
    next_rank: u64,
    size: usize,
}

impl Items {
    pub(super) fn get(&self, key: &StoredText) -> Option<&StoredText> {
        self.ranked.get(key).map(|(_, value)| value)
    }

    /// Sets an item, or with no value removes it.
    pub(super) fn apply(&mut self, key: StoredText, value: Option<StoredText>) {
        let old = self.ranked.remove(&key);
        self.size -= old.as_ref().map_or(0, |(_, old)| item_size(&key, old));
        if let Some(value) = value {
            self.size += item_size(&key, &value);
            self.next_rank += 1;
            self.ranked.insert(key, (old.map_or(self.next_rank, |(rank, _)| rank), value));
        }
    }

    /// The oldest key first.
    pub(super) fn in_order(&self) -> impl Iterator<Item = (&StoredText, &StoredText)> {
        let mut items: Vec<_> = self.ranked.iter().collect();
        items.sort_unstable_by_key(|(_, (rank, _))| *rank);
        items.into_iter().map(|(key, (_, value))| (key, value))
    }

    /// The bytes that count against the storage limit.
    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn size_with(&self, key: &StoredText, value: &StoredText) -> usize {
        self.size - self.get(key).map_or(0, |old| item_size(key, old)) + item_size(key, value)
    }
}

fn item_size(key: &StoredText, value: &StoredText) -> usize {
    key.len() + value.len() + ITEM_OVERHEAD
}
