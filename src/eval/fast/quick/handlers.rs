//! Threaded code: each sort of op has a function of its own, which ends by calling that of the next
//! op. The processor predicts those many calls far better than the one jump of a `match` in a loop.
//! An op is handed its input as an argument, which spares a result the way through memory.

use super::ops::{Op, Sort, Visitor, sorts};
use super::thread::{Step, Thread};
use super::{Address, Next, Words, reflex};
use std::hint::cold_path;
use std::marker::PhantomData;

/// Runs the first of the steps with its input, and goes on. Gives the number of steps from where it
/// stops to the end of the code.
pub(super) type Handler = fn(&mut Thread, &[Step], &mut Words, i64) -> usize;

/// What is done with some steps, as a type, so that several can be compiled into one handler.
trait Run {
    /// How many ops it runs itself.
    const OPS: usize;

    /// `result` is that of the op before.
    fn run(thread: &mut Thread, steps: &[Step], words: &mut Words, result: i64) -> usize;
}

/// Calls the next handler, whose op takes the result or needs no input.
struct Feed;

/// Calls the next handler with an input from memory.
struct Load;

/// Applies an op of sort `S`, and goes on as `R` says.
struct Apply<S, R, const THOROUGH: bool = false>(PhantomData<(S, R)>);

impl Run for Feed {
    const OPS: usize = 0;

    #[inline(always)]
    fn run(thread: &mut Thread, steps: &[Step], words: &mut Words, result: i64) -> usize {
        (steps[0].handler)(thread, steps, words, result)
    }
}

impl Run for Load {
    const OPS: usize = 0;

    #[inline(always)]
    fn run(thread: &mut Thread, steps: &[Step], words: &mut Words, _: i64) -> usize {
        enter(thread, steps, words)
    }
}

impl<S: Sort, R: Run, const THOROUGH: bool> Run for Apply<S, R, THOROUGH> {
    const OPS: usize = R::OPS + 1;

    #[inline(always)]
    fn run(thread: &mut Thread, steps: &[Step], words: &mut Words, input: i64) -> usize {
        let step = &steps[0];
        let result = match S::apply(&step.op, &mut thread.core::<THOROUGH>(words), input) {
            Some(Next::Following) => input,
            Some(Next::Gives(result)) => {
                words[usize::from(step.output.0)] = result;
                result
            }
            Some(Next::At(address)) => return jump(thread, address, words),
            None if THOROUGH => return steps.len(),
            None => {
                cold_path();
                return handle::<Apply<S, Load, true>>(thread, steps, words, input);
            }
        };
        R::run(thread, &steps[1..], words, result)
    }
}

#[inline(never)]
fn handle<R: Run>(thread: &mut Thread, steps: &[Step], words: &mut Words, input: i64) -> usize {
    // The one check of bounds for all its ops. The last op of the code never applies.
    if steps.len() <= R::OPS {
        cold_path();
        return steps.len();
    }
    R::run(thread, steps, words, input)
}

/// Runs `steps`, which are not empty.
#[inline(always)]
pub(super) fn enter(thread: &mut Thread, steps: &[Step], words: &mut Words) -> usize {
    let input = words[usize::from(steps[0].input.0)];
    (steps[0].handler)(thread, steps, words, input)
}

#[inline(always)]
fn jump(thread: &mut Thread, Address(address): Address, words: &mut Words) -> usize {
    let (code, address) = (thread.steps, address as usize);
    if address < code.len() && thread.end_leg() {
        enter(thread, &code[address..], words)
    } else {
        cold_path();
        code.len() - address
    }
}

/// The handler of any op that a leg ends before.
pub(super) fn after_leg(
    thread: &mut Thread,
    steps: &[Step],
    words: &mut Words,
    input: i64,
) -> usize {
    if thread.end_leg() {
        single(&steps[0].op, false)(thread, steps, words, input)
    } else {
        steps.len()
    }
}

/// A round that the table cannot hold pays only for this test.
fn reflex_round(thread: &mut Thread, steps: &[Step], words: &mut Words, input: i64) -> usize {
    if reflex::has_room_for_mark(&thread.core(words)) {
        react(thread, steps, words, input)
    } else {
        handle::<Apply<sorts::Reflex, Load>>(thread, steps, words, input)
    }
}

#[inline(never)]
fn react(thread: &mut Thread, steps: &[Step], words: &mut Words, _: i64) -> usize {
    let code = thread.steps;
    let end = code.len() - steps.len();
    match reflex::run(&mut thread.core(words), code, end) {
        Some(address) => jump(thread, address, words),
        None => handle::<Apply<sorts::Reflex, Load>>(thread, steps, words, 0),
    }
}

/// After a rule, the next step of the journey leads back into it.
#[inline(never)]
fn exit<const THOROUGH: bool>(
    thread: &mut Thread,
    steps: &[Step],
    words: &mut Words,
    _: i64,
) -> usize {
    if thread.journey.steps == 0 {
        return steps.len();
    }
    match thread.travel_on::<THOROUGH>(words) {
        Some(rule) => jump(thread, rule, words),
        None if THOROUGH => steps.len(),
        None => exit::<true>(thread, steps, words, 0),
    }
}

/// The handler of one op. If it `feeds`, the next op takes its result or needs no input.
pub(super) fn single(op: &Op, feeds: bool) -> Handler {
    match op {
        Op::Reflex(..) => reflex_round,
        Op::Exit() => exit::<false>,
        _ => op.visit(Single { feeds }),
    }
}

struct Single {
    feeds: bool,
}

impl Visitor for Single {
    type Result = Handler;

    fn visit<S: Sort>(self) -> Handler {
        if self.feeds {
            handle::<Apply<S, Feed>>
        } else {
            handle::<Apply<S, Load>>
        }
    }
}

/// As [`Op::visit`], for these sorts alone.
macro_rules! visit_among {
    ($op:expr, $visitor:expr, [$($name:ident)*]) => {
        match $op {
            $(Op::$name(..) => $visitor.visit::<sorts::$name>(),)*
            _ => None,
        }
    };
}

/// One handler for two ops, of which the first feeds the second. There is one where the first is so
/// cheap that a call would cost as much, and the second is of a sort that often follows.
pub(super) fn pair(first: &Op, second: &Op, feeds: bool) -> Option<Handler> {
    visit_among!(first, First { second, feeds }, [
        IfEqual IfUnequal Add Subtract Multiply RemainderBy Mask Equal CharacterCode
        MarkHere Mark SetMarkHere Row Col LabelCode LabelNumber Ahead Steps Forward Right Left
    ])
}

struct First<'o> {
    second: &'o Op,
    feeds: bool,
}

impl Visitor for First<'_> {
    type Result = Option<Handler>;

    fn visit<S: Sort>(self) -> Option<Handler> {
        visit_among!(self.second, Second::<S>(self.feeds, PhantomData), [
            Jump IfEqual IfUnequal IfLess IfAtMost IfGreater IfAtLeast Loop Round NextNumber
            NextGathered Add Multiply RemainderBy Mask Equal MarkHere Mark SetMarkHere SteerIfEqual
            Ahead Forward Pay
        ])
    }
}

struct Second<F>(bool, PhantomData<F>);

impl<F: Sort> Visitor for Second<F> {
    type Result = Option<Handler>;

    fn visit<S: Sort>(self) -> Option<Handler> {
        let Second(feeds, _) = self;
        Some(if feeds {
            handle::<Apply<F, Apply<S, Feed>>>
        } else {
            handle::<Apply<F, Apply<S, Load>>>
        })
    }
}
