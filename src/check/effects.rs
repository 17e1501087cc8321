//! Effects: the things that a piece of code can read and change.
//!
//! The VM records only the facts that some code reads, and applies an optimisation only where the
//! effects show that it is safe. `effect_analysis` computes them.

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub(crate) struct Effects: u32 {
        const TURN = 1;
        const MOVE = 1 << 1;
        /// Follows a route, and so has the effects of the world's keys.
        const ROUTE = 1 << 2;
        const STOP = 1 << 3;
        const NOTE = 1 << 4;
        /// Assigns a variable that is declared outside the code.
        const ASSIGN = 1 << 5;
        /// Any other side effect.
        const OTHER = 1 << 6;

        /// Reads which side the walker faces.
        const READ_FACING = 1 << 7;
        /// Reads anything else about where the walker is.
        const READ_POSE = 1 << 8;
        /// Reads cells, or their labels, walls or marks.
        const READ_MAP = 1 << 9;
        const INPUT = 1 << 10;
        const STEPS = 1 << 11;
        const TRAIL = 1 << 12;
        const VISITS = 1 << 13;
        const ANSWER = 1 << 14;
        const PICTURE = 1 << 15;
        /// This and the next three read the results of a search: the cells, their costs, the path,
        /// or all cheapest paths.
        const REACHED = 1 << 16;
        const COSTS = 1 << 17;
        const PATH = 1 << 18;
        const ALL_PATHS = 1 << 19;
        /// Assigns a label, so that even a blank world can have a trail.
        const RELABEL = 1 << 20;
        /// Reads the cost of a walk.
        const READ_COST = 1 << 21;

        /// Changes a label, a mark or a wall. This and the next two always come with `OTHER`.
        const WRITE_MAP = 1 << 22;
        /// Starts a walk, which runs its rules.
        const START_WALK = 1 << 23;
        /// Changes state that no cell, variable or walker shows: selects a world, or adds a state
        /// to a search.
        const HIDDEN = 1 << 24;
        /// Draws from the random number generator.
        const RANDOM = 1 << 25;
    }
}

impl Effects {
    /// The actions that stop running once the walk has ended.
    pub const WALKING: Effects = Self::TURN.union(Self::MOVE).union(Self::STOP);
    /// The effects that change something. A world's `answer` can also do so.
    pub const MUTATING: Effects = Self::WALKING
        .union(Self::NOTE)
        .union(Self::ASSIGN)
        .union(Self::RANDOM)
        .union(Self::OTHER);
    /// An iteration with only these effects does the same in every period of a tiling.
    pub const POSITION_INDEPENDENT: Effects = Self::WALKING
        .union(Self::READ_FACING)
        .union(Self::ROUTE)
        .union(Self::INPUT)
        .union(Self::NOTE);
    /// Code with only these effects is a function of the walker's pose.
    pub const POSE_FUNCTION: Effects = Self::POSITION_INDEPENDENT
        .union(Self::READ_POSE)
        .union(Self::READ_MAP)
        .union(Self::READ_COST);
    /// An iteration with one of these effects may differ from another that started in the same
    /// state.
    pub const UNREPEATABLE: Effects = Self::STEPS
        .union(Self::TRAIL)
        .union(Self::VISITS)
        .union(Self::ANSWER)
        .union(Self::RANDOM)
        .union(Self::HIDDEN);
    pub const SEARCH_RESULTS: Effects = Self::REACHED
        .union(Self::COSTS)
        .union(Self::PATH)
        .union(Self::ALL_PATHS);
    /// The facts that cannot be read inside a search.
    pub const WALK_FACTS: Effects = Self::STEPS
        .union(Self::TRAIL)
        .union(Self::VISITS)
        .union(Self::ANSWER)
        .union(Self::PATH)
        .union(Self::ALL_PATHS);
}
