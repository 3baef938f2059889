//! A few values in given proportions.

use crate::stream::Stream;

/// The first of the values gets a share at which the answer often changes, such as just over half.
/// The others share the rest equally.
pub(crate) fn apportion<T: Copy>(out: &mut [T], values: &[T], stream: &mut Stream) {
    let length = out.len();
    let shares = [
        length / 2 + 1,
        length / 2 + 1,
        length / 2,
        length / 3 + 1,
        length - length / 10,
    ];
    let (first, is_shuffled) = (stream.pick(&shares), !stream.one_in(4));
    let others = values
        .get(1..)
        .filter(|others| !others.is_empty())
        .unwrap_or(values);
    for (place, out) in out.iter_mut().enumerate() {
        *out = match place.checked_sub(first) {
            None => values[0],
            Some(past) => others[past * others.len() / (length - first)],
        };
    }
    if is_shuffled {
        stream.shuffle(out);
    }
}
