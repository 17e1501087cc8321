//! The ids that names resolve to, and what is known about each variable.

use crate::value::TypeSet;
use std::rc::Rc;

macro_rules! identifiers {
    ($($(#[$about:meta])* $name:ident;)*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

identifiers! {
    VariableId;
    /// A function name, which a `def` binds to a body.
    FunctionId;
    BodyId;
    WorldId;
}

/// Where a variable lives at run time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Global,
    Local,
    /// A variable in the settings of a world, which is shared between several bodies.
    World,
}

pub(crate) struct Variable {
    pub name: Rc<str>,
    pub storage: Storage,
    pub types: TypeSet,
    /// Whether it can be read before its `let` has run.
    pub may_be_unset: bool,
    /// Whether it is assigned anywhere after its declaration.
    pub is_assigned: bool,
    /// Whether a function, a key or a rule assigns it, so that it can change in the middle of an
    /// expression.
    pub is_volatile: bool,
}
