//! `mutate expose`: searches for the tests that Missed mutants ask for.
