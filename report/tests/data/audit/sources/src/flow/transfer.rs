use crate::{Instr, State};

/// Applies one instruction to the state.
pub fn transfer(state: &mut State, instr: &Instr) {
    match instr {
        Instr::Open(file) => {
            state.open.insert(*file);
        }
        Instr::Close(file) | Instr::Drop(file) => {
            state.closed.insert(*file);
        }
        Instr::Call(_) => {}
    }
}

pub fn escape(state: &mut State, files: &[u32]) {
    for file in files {
        state.escaped.insert(*file);
        state.open.remove(file);
    }
}
