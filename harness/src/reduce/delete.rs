//! Delta debugging, after Zeller and Hildebrandt: delete long runs of items first, then shorter ones.

/// Runs up to this long are tried at every position, since a statement of a few lines starts anywhere.
const SHORT_RUN: usize = 5;

/// Deletes runs of `items` while what remains is `enough`. Each list that `enough` accepts is kept.
pub fn delete_runs<T: Clone>(mut items: Vec<T>, mut enough: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut length = items.len();
    while length > 0 {
        // From the end, so that a use goes before the definition that it needs.
        let mut end = items.len();
        while end >= length {
            let rest = [&items[..end - length], &items[end..]].concat();
            if enough(&rest) {
                (items, end) = (rest, end - length);
            } else {
                end -= if length <= SHORT_RUN { 1 } else { length / 2 };
            }
        }
        length = if length > 2 * SHORT_RUN { length / 2 } else { (length - 1).min(SHORT_RUN) };
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_what_is_needed_in_few_tests() {
        let mut tests = 0;
        let kept = delete_runs((0..10_000).collect(), |items| {
            tests += 1;
            [0, 4321, 9999].iter().all(|item| items.contains(item))
        });
        assert_eq!(kept, [0, 4321, 9999]);
        assert!(tests < 200, "{tests} tests");
    }

    #[test]
    fn deletes_items_that_only_go_together() {
        let balanced = |text: &[u8]| text.contains(&b'x') && [3, 6].contains(&(text.len() - 1)) || text == b"x";
        assert_eq!(delete_runs(b"abcxdef".to_vec(), balanced), b"x");
    }
}
