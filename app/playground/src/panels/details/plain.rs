//! The field of a plain key, made from its row in [`passlab_model::keys`].

use passlab_model::Word;
use passlab_model::keys::{Plain, WordEntry};

use crate::panels::form::{Field, Lanes, Numbers, tick};
use crate::panels::part::Part;

/// Returns `None` if `owner` has no such value, as a buffer of fixed size has no scale.
///
/// A setter changes only the channel or the word that the user touched, because the text may have changed since.
pub fn field<Owner>(key: impl Word, plain: &'static Plain<Owner>, owner: &Owner, part: &Part<Owner>) -> Option<Field> {
    let label = key.name();
    let names = |words: &[WordEntry]| words.iter().map(|word| word.name.to_owned()).collect();
    let field = match plain {
        Plain::Flag(property) => {
            Field::toggle(label, property.get(owner)?, part.setter(|owner, on| property.set(owner, on)))
        }
        Plain::Integer(property) => {
            let set = part.setter(|owner, number: f64| property.set(owner, number as i32));
            Field::number(label, property.get(owner)?.into(), Numbers::WHOLE, set)
        }
        Plain::Number { property, .. } => {
            let set = part.setter(|owner, number| property.set(owner, number));
            Field::number(label, property.get(owner)?, Numbers::ANY, set)
        }
        Plain::Color(property) => {
            let set = part.setter(|owner, lanes: Lanes| property.update(owner, |color| lanes.write(color)));
            Field::numbers(label, &property.get(owner)?, Numbers::ANY, set)
        }
        Plain::Word { property, words } => {
            let chosen = WordEntry::find(words, property.get(owner)?)?;
            let set = part.setter(|owner, name: String| {
                if let Some(word) = WordEntry::find(words, &name) {
                    property.set(owner, word.name);
                }
            });
            return Some(Field::choice(label, chosen.name, names(words), set).hint(chosen.doc));
        }
        Plain::WordSet { property, words, .. } => {
            let chosen: Vec<String> = property.get(owner)?.into_iter().map(String::from).collect();
            let set = part.setter(|owner, (name, on): (String, bool)| {
                if let Some(word) = WordEntry::find(words, &name) {
                    property.update(owner, |chosen| tick(chosen, (word.name, on)));
                }
            });
            Field::subset(label, &chosen, names(words), set)
        }
    };
    Some(field.hint(&key.doc().replace('`', "")))
}
