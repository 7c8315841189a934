//! Finds the line of WGSL that the code at the cursor became. The writer keeps no map, but it does keep the user's names.

const CONTROL: [&str; 7] = ["return", "if", "switch", "break", "continue", "discard", "loop"];

pub fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '@')
}

/// WGSL tells names that would clash apart by a suffix, and a number's type too.
pub fn stands_for(word: &str, name: &str) -> bool {
    word.strip_prefix(name).is_some_and(|rest| match rest.strip_prefix('_') {
        Some(number) => number.bytes().all(|it| it.is_ascii_digit()),
        None => rest.is_empty() || (name.starts_with(char::is_numeric) && matches!(rest, "f" | "i" | "u")),
    })
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_word(character)).filter(|word| !word.is_empty())
}

/// What a line is about: its keyword, the variable that it sets, or else its first word.
fn subject(line: &str) -> Option<&str> {
    match words(line).find(|word| *word != "else")? {
        "for" | "while" | "do" => Some("loop"),
        first if CONTROL.contains(&first) || !line.contains('=') => Some(first),
        _ => words(line.split(['=', '.', '[', ':']).next()?).next_back(),
    }
}

/// The name in a function's head. An attribute has brackets too, but comes first.
fn function_in(head: &str) -> Option<&str> {
    let name = words(head.rsplit_once('(')?.0).next_back()?;
    (!CONTROL.contains(&subject(head)?)).then_some(name)
}

/// Where the cursor is in the user's code.
#[derive(Clone, PartialEq)]
pub struct Place {
    /// A pass's body has none.
    function: Option<String>,
    /// Without its comment.
    line: String,
    /// How many earlier lines of the function have the same subject.
    rank: usize,
}

impl Place {
    pub fn at(text: &str, offset: usize) -> Option<Self> {
        let cursor = text.get(..offset)?.matches('\n').count();
        let code = text.split('\n').map(|line| line.split("//").next().unwrap_or_default().trim());
        let mut lines: Vec<&str> =
            code.take(cursor + 2).map(|line| if line.starts_with('#') { "" } else { line }).collect();
        // The brace that a head opens may be on the next line.
        lines.truncate(cursor + 1 + usize::from(lines.last() == Some(&"{")));
        let (mut function, mut start, mut depth, mut head) = (None, 0, 0_usize, String::new());
        for (index, line) in lines.iter().enumerate() {
            function = function.filter(|_| depth > 0);
            for piece in line.split_inclusive(['{', '}', ';']) {
                head.extend([piece, " "]);
                match piece.as_bytes().last() {
                    Some(b'{') if depth > 0 => depth += 1,
                    Some(b'{') => {
                        function = function_in(&head).map(str::to_owned);
                        depth = function.is_some().into();
                        if function.is_some() || subject(&head) == Some("hlsl") {
                            start = index.min(cursor);
                        }
                    }
                    Some(b'}') => depth = depth.saturating_sub(1),
                    Some(b';') => {}
                    _ => continue,
                }
                head.clear();
            }
        }
        let rank = lines[start..cursor].iter().filter(|line| subject(line) == subject(lines[cursor])).count();
        Some(Self { function, line: lines[cursor].to_owned(), rank })
    }

    pub fn has_function_in(&self, wgsl: &str) -> bool {
        self.function.as_ref().is_some_and(|name| start_of(name, wgsl).is_some())
    }

    /// The index of the most alike line of the function, or else of its head. Code without a function is in `entry`.
    pub fn line_in(&self, wgsl: &str, entry: &str) -> Option<usize> {
        let entry = entry.trim_end_matches(|it: char| it == '_' || it.is_ascii_digit());
        let start = self.function.as_ref().and_then(|name| start_of(name, wgsl)).or_else(|| start_of(entry, wgsl))?;
        let (wanted, mut rank, mut best) = (subject(&self.line), 0_usize, ((false, 0, usize::MAX), start));
        for (index, line) in wgsl.lines().enumerate().skip(start).take_while(|(_, line)| *line != "}") {
            let is_same = subject(line).zip(wanted).is_some_and(|(word, name)| stands_for(word, name));
            let shared = words(&self.line).filter(|name| words(line).any(|word| stands_for(word, name))).count();
            let score = (is_same, shared, usize::MAX - rank.abs_diff(self.rank));
            rank += usize::from(is_same);
            if score > best.0 {
                best = (score, index);
            }
        }
        Some(best.1)
    }
}

/// An entry only calls the function that has its code, whose name ends in `_body`.
fn start_of(function: &str, wgsl: &str) -> Option<usize> {
    let name = |line| words(str::strip_prefix(line, "fn ")?).next();
    let find = |wanted: &str| wgsl.lines().position(|line| name(line).is_some_and(|word| stands_for(word, wanted)));
    find(&format!("{function}_body")).or_else(|| find(function))
}
