//! What to say to a word that is not among the known ones.

const LEAST_LIKENESS: f64 = 0.55;

/// Lists the names, and first the one that the word may be a slip for.
pub fn choices<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(word, name);
    let nearest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let list = names.join(", ");
    match nearest.filter(|name| likeness(name) >= LEAST_LIKENESS) {
        Some(name) => format!("did you mean `{name}`? The choices are {list}"),
        None => format!("the choices are {list}"),
    }
}
