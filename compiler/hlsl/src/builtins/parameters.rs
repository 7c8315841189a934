//! Reads the parameters of a signature while Passlab is built, so that no call of an intrinsic has to.

/// The most that a signature has.
const MOST: usize = 6;

/// A parameter, as its signature spells it.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub word: &'static str,
    pub is_out: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Parameters {
    list: [Parameter; MOST],
    count: u8,
    /// The length of the signature's first word, which is the type of the result.
    result_length: u8,
}

/// The word of its type is the range `start..end` of the signature.
#[derive(Clone, Copy, Debug)]
struct Parameter {
    start: u8,
    end: u8,
    is_out: bool,
    is_optional: bool,
}

impl Parameters {
    /// In `void F(uint index, [out uint stride])` it finds two with the word `uint`. The second is optional and `out`.
    pub const fn parse(signature: &str) -> Self {
        let bytes = signature.as_bytes();
        assert!(bytes.len() <= u8::MAX as usize);
        let mut next = Parameter { start: 0, end: 0, is_out: false, is_optional: false };
        let mut parameters = Self { list: [next; MOST], count: 0, result_length: 0 };
        while bytes[parameters.result_length as usize] != b' ' {
            parameters.result_length += 1;
        }
        // The start of the word that is being read, and how many words of the parameter came before it.
        let (mut at, mut word, mut words) = (0, 0, 0);
        while at < bytes.len() {
            match bytes[at] {
                b' ' if at > word => {
                    (next.start, next.end, next.is_out) = (word as u8, at as u8, words > 0);
                    words += 1;
                }
                b',' | b')' if words > 0 => {
                    next.is_optional = bytes[at - 1] == b']';
                    parameters.list[parameters.count as usize] = next;
                    parameters.count += 1;
                    words = 0;
                }
                b'(' => words = 0,
                _ => {}
            }
            at += 1;
            if matches!(bytes[at - 1], b' ' | b',' | b'(' | b'[') {
                word = at;
            }
        }
        parameters
    }

    pub fn result(&self, signature: &'static str) -> &'static str {
        &signature[..self.result_length.into()]
    }

    pub fn accepts(&self, count: usize) -> bool {
        let list = &self.list[..self.count.into()];
        list.get(count).map_or(list.len() == count, |first_absent| first_absent.is_optional)
    }

    pub fn slots(&self, signature: &'static str) -> impl ExactSizeIterator<Item = Slot> {
        self.list[..self.count.into()]
            .iter()
            .map(|&Parameter { start, end, is_out, .. }| Slot { word: &signature[start.into()..end.into()], is_out })
    }
}
