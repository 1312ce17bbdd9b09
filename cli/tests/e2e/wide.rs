//! Wide mutants: where they are made, and what they do.
