#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    pub open: u8,
    pub closed: u8,
}

impl State {
    pub fn bottom() -> State {
        State { open: 0, closed: 0 }
    }

    pub fn leq(&self, other: &State) -> bool {
        self.join(other) == *other
    }

    pub fn join(&self, other: &State) -> State {
        State {
            open: self.open | other.open,
            closed: self.closed | other.closed,
        }
    }
}

pub struct DataflowAnalysis;
