//! Suggests what a misspelt name may have meant.

/// " Did you mean `NAME`?" for the nearest of `valid`; empty if there is none.
pub fn did_you_mean<'a>(wrong: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &str| {
        // A qualified name is often given by its end alone.
        let ends = name.match_indices("::").map(|(at, _)| &name[at + 2..]);
        let scores = ends.chain([name]);
        let scores = scores.map(|end| strsim::normalized_damerau_levenshtein(wrong, end));
        scores.fold(0.0, f64::max)
    };
    let scored = valid.into_iter().map(|name| (likeness(name), name));
    let nearest = scored.max_by(|(one, _), (other, _)| one.total_cmp(other));
    nearest.map_or_else(String::new, |(_, name)| format!(" Did you mean `{name}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_suggested() {
        let keys = ["args", "timeout", "memory"];
        assert_eq!(did_you_mean("timeuot", keys), " Did you mean `timeout`?");
        assert_eq!(did_you_mean("timeuot", []), "");
    }

    #[test]
    fn the_end_of_a_qualified_name_counts() {
        let functions = ["run", "domain::interval::Interval::join"];
        assert_eq!(
            did_you_mean("jion", functions),
            " Did you mean `domain::interval::Interval::join`?"
        );
    }
}
