impl State {
    pub fn join(&self, other: &Self) -> Self {
        Self {
            open: &self.open | &other.open,
            /* 🦀 */ closed: &self.closed | &other.closed,
            escaped: self.escaped.clone(),
        }
    }
}
