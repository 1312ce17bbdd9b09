//! Rust source as data: files, items, syntax trees, types and edits. It knows no vocabulary.

mod edits;
mod file;
mod hashes;
mod item;
mod item_paths;
mod kind;
mod node;
mod operands;
mod reach;
mod read;
mod sides;
mod skips;
mod syntax;
mod ty;
mod typing;
mod watch;
mod workspace;

pub use edits::{Fault, Mutants};
pub use file::{SourceFile, Target, UnreadFile};
pub use hashes::{clause, hash_code};
pub use item::{Field, Function, Parameter, TraitImpl, TypeDef, TypeKind, Variant};
pub use kind::Kind;
pub use node::Node;
pub use operands::{Operands, ResultKind};
pub(crate) use reach::reach;
pub use read::InlineTests;
pub use sides::{Side, Sides};
pub use skips::SkipComment;
pub use ty::{Passing, Ty};
pub use workspace::Workspace;
pub(crate) use workspace::nearness;
