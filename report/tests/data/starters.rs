#[cfg(test)]
mod join_law {
    use super::*;

    fn operands() -> (Range, Range) {
        todo!("two values, each with something that the other lacks")
    }

    fn covers(_high: &Range, _low: &Range) -> bool {
        todo!("whether all that `_low` allows is allowed by `_high`")
    }

    #[test]
    fn covers_both_operands() {
        let (a, b) = operands();
        let result = Range::join(&a, &b);
        assert!(covers(&result, &operands().0));
        assert!(covers(&result, &operands().1));
    }
}
#[cfg(test)]
mod merge_law {
    use super::*;

    fn operands() -> (Range, Range) {
        todo!("two values, each with something that the other lacks")
    }

    fn covers(_high: &Range, _low: &Range) -> bool {
        todo!("whether all that `_low` allows is allowed by `_high`")
    }

    #[test]
    fn covers_both_operands() {
        let (a, b) = operands();
        let result = { let mut b = b; let _ = Solver::merge(todo!("&Solver"), todo!("usize"), &a, &mut b); b };
        assert!(covers(&result, &operands().0));
        assert!(covers(&result, &operands().1));
    }
}
#[cfg(test)]
mod widen_with_law {
    type Tested = (); // todo: a concrete `Map<Key, V>`

    fn operands() -> (Tested, Tested) {
        todo!("two values, each with something that the other lacks")
    }

    fn covers(_high: &Tested, _low: &Tested) -> bool {
        todo!("whether all that `_low` allows is allowed by `_high`")
    }

    #[test]
    fn covers_both_operands() {
        let (a, b) = operands();
        let result = todo!("call `widen_with` on `a` and `b`");
        assert!(covers(&result, &operands().0));
        assert!(covers(&result, &operands().1));
    }
}
#[cfg(test)]
mod meet_law {
    use super::*;

    fn operands() -> (Range, Range) {
        todo!("two values, of which the first covers the second")
    }

    fn covers(_high: &Range, _low: &Range) -> bool {
        todo!("whether all that `_low` allows is allowed by `_high`")
    }

    #[test]
    fn keeps_what_both_operands_cover() {
        let (a, b) = operands();
        let result = Range::meet(a, b).unwrap();
        assert!(covers(&result, &operands().1));
    }
}
#[cfg(test)]
mod leq_law {
    use super::*;

    fn operands() -> (Range, Range) {
        todo!("two values, each with something that the other lacks")
    }

    #[test]
    fn rejects_a_value_that_is_not_below_the_other() {
        let (a, b) = operands();
        let is_below: bool = Range::leq(&a, &b);
        assert!(!is_below);
    }
}
#[cfg(test)]
mod widen_law {
    use super::*;

    fn operands() -> (Range, Range) {
        todo!("two values, each with something that the other lacks")
    }

    fn covers(_high: &Range, _low: &Range) -> bool {
        todo!("whether all that `_low` allows is allowed by `_high`")
    }

    #[test]
    fn covers_both_operands() {
        let (a, b) = operands();
        let result = Range::widen(a, &b).ok().unwrap();
        assert!(covers(&result, &operands().0));
        assert!(covers(&result, &operands().1));
    }
}
#[cfg(test)]
mod negate_hides_no_defect {
    /// Rewrite this in the language that the analyzer reads.
    const PROGRAM: &str = "
        x = open()
        use(x)  // the defect
    ";

    fn reports_a_defect(_program: &str) -> bool {
        todo!("run the analyzer")
    }

    #[test]
    fn the_defect_is_reported() {
        assert!(reports_a_defect(PROGRAM));
    }
}
#[cfg(test)]
mod solve_hides_no_defect {
    /// Rewrite this in the language that the analyzer reads.
    const PROGRAM: &str = "
        x = open()
        use(x)  // the defect
    ";

    fn reports_a_defect(_program: &str) -> bool {
        todo!("run the analyzer")
    }

    #[test]
    fn the_defect_is_reported() {
        assert!(reports_a_defect(PROGRAM));
    }
}
