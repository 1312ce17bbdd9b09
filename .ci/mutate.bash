# Sets `mutate` to the binary of this checkout.
# With every target, cargo chooses the features that `cargo test` did, and builds nothing again.
cargo build --quiet --locked --workspace --all-targets
# shellcheck disable=SC2034 # The script that sources this one uses it.
mutate=$(realpath "${CARGO_TARGET_DIR:-target}/debug/mutate")
