//! The instruction set. Each opcode is declared here and nowhere else:
//!
//! ```text
//! Name(inputs) writes(outputs) -> outcome [flags]
//!     fast { the common case }
//!     slow { every case };
//! ```
//!
//! Everything but the name and the inputs is optional. `code/instruction.rs` expands this table into
//! the `Instruction` enum, with the methods that liveness analysis and the disassembler need.
//! `vm/dispatch.rs` expands it into handlers, so names in the blocks resolve to that file's imports.
//!
//! A block evaluates to the **outcome**. For a `Word` or an `Operand` that is the value to store. For
//! a `Label` or a `LoopTarget` it is whether to jump. A block without a declared outcome evaluates to
//! `()`, or to the `Next` instruction. It sees a `Scalar` input as an `i64`, and an `Operand` by
//! reference.
//!
//! A `fast` block may bail out with `?` before it has changed anything, and the `slow` block then
//! runs. Only the `slow` block can fail, and only it has `at`, the instruction's span. The
//! unoptimised mode skips the `fast` block wherever there is a `slow` one.
//!
//! | flag | the instruction |
//! |---|---|
//! | `ends` | never falls through to the next one |
//! | `returns` | leaves its function, or the code of a search |
//! | `acts` | may run code of the world, or be cut short by the end of the walk |
//! | `mutates` | may change a string, a list or a table in place |
//! | `pure` | computes a word or a jump from its inputs alone |

macro_rules! opcodes {
    ($expand:ident) => { $expand! { |vm, at|
        // Registers.

        Copy(from: Operand) -> to: Operand
            fast { vm.registers.take(from) };
        Clear() writes(slot: Slot)
            fast { vm.registers.clear(slot) };
        /// Fails unless a value has one of these types.
        CheckType(value: Operand, types: TypeSet) [pure]
            fast { types.contains(vm.registers.peek(value).value_type()).then_some(())? }
            slow { vm.check_type(value, types, at)? };
        /// Fails if the variable's `let` has not run yet.
        CheckDefined(slot: Slot, variable: VariableId) [pure]
            fast { vm.is_set(slot).then_some(())? }
            slow {
                let name = &vm.program.variables[variable.index()].name;
                vm.is_set(slot).then_some(()).ok_or_else(|| check::problem::before_let(at, name))?
            };
        /// Fails if the call of this function left no result.
        CheckReturned(slot: Slot, function: FunctionId)
            fast { vm.is_set(slot).then_some(())? }
            slow { vm.is_set(slot).then_some(()).ok_or_else(|| vm.no_result(function, at))? };

        // Jumps.

        Jump() -> to: Label [ends, pure]
            fast { true };
        JumpIf(a: Operand, comparison: Comparison, b: Operand) -> to: Label
            fast { comparison.is_true_for(vm.registers.integer(a)?.cmp(&vm.registers.integer(b)?)) }
            slow { vm.compare(a, comparison, b, at)? };
        JumpIfType(slot: Slot, types: TypeSet) -> to: Label
            fast { types.contains(vm.registers.slot(slot).value_type()) };
        JumpIfSearching() -> to: Label
            fast { vm.runtime.is_searching() };
        /// Jumps if `code` has side effects, given the current functions and world.
        JumpIfEffects(code: SummaryId) -> to: Label
            slow {
                let world = vm.runtime.state.selection.effects.get();
                world.including_triggered(vm.effects_of(code)).intersects(Effects::MUTATING)
            };

        // Loops. The test of a loop comes after its body.

        /// Records the work done so far, so that a limit error can tell whether this loop did most
        /// of it.
        EnterLoop() writes(began: Word) -> test: Label [ends]
            fast { vm.enter_loop(began) };
        Loop() -> body: LoopTarget [ends]
            fast { true };
        /// The count of a `repeat`, or the length of the items of a `for` without a variable.
        Count(of: Operand) -> counter: Word
            fast { vm.registers.peek(of).as_int().filter(|&count| count >= 0)? }
            slow { vm.count(of, at)? };
        Repeat(counter: Word) -> body: LoopTarget
            fast { vm.registers.count_down(counter) };
        FirstBatch(batched: BatchedLoop)
            fast { vm.first_batch(batched) };
        NextBatch(batched: BatchedLoop) -> body: LoopTarget
            fast { (vm.registers.word(batched.remaining) == 0).then_some(false)? }
            slow { vm.next_batch(batched, at)? };
        /// At the largest integer, `next` and `end` both wrap around.
        BeginRange(from: Scalar, to: Scalar, bound: RangeEnd) writes(next: Word) -> end: Word
            fast { vm.begin_range(next, from, range_length(from, bound.at(Some(to)))?) }
            slow {
                let range = indexing::range(&vm.runtime.context(at), from, bound.at(Some(to)))?;
                vm.begin_range(next, from, range.len())
            };
        NextInRange(next: Word, end: Scalar) writes(item: Operand) -> body: LoopTarget
            fast { vm.next_in_range(next, end, &Operand::integer(item.word()?)) }
            slow { vm.next_in_range(next, end, item) };
        BeginItems(of: Operand) writes(items: Slot) -> index: Word
            slow { vm.begin_items(items, of, at)? };
        NextItem(items: Slot, index: Word) writes(item: Operand) -> body: LoopTarget
            fast { vm.next_value(items, index, item)? }
            slow { vm.next_item(items, index, item) };
        BeginRay(from: Scalar, direction: Operand) writes(ray: RayState)
            slow {
                let cast = |way: &Value| rays::cast(vm.runtime, Cell(from), way, at);
                let cast = vm.registers.inspect(direction, cast)?;
                vm.registers.clear(ray.seen);
                _ = vm.store_ray(ray, cast);
            };
        NextOnRay(ray: RayState) writes(item: Operand) -> body: LoopTarget
            slow { vm.next_on_ray(ray, item, at)? };

        // Calls. The callee's frame starts at `offset`, and its result comes back there.

        Call(link: CallTarget, offset: RegisterCount, site: Box<CallSite>)
            fast { vm.call_fast(link, offset)? }
            slow { vm.call(link.body, offset, site, at)? };
        /// Calls a function that may be redefined.
        CallByName(offset: RegisterCount, site: Box<CallSite>)
            slow { vm.call(vm.callee(site, at)?, offset, site, at)? };
        /// `Return` and `ReturnScalar` first clear the slots of the frame, which has this `size`.
        Return(result: Option<Operand>, size: RegisterCount) [ends, returns]
            fast { vm.return_value(result, size)? };
        ReturnScalar(result: Scalar, size: RegisterCount) [ends, returns]
            fast { (size.slots == 0).then(|| vm.return_scalar(result))?? }
            slow {
                vm.registers.clear_slots(0..size.slots);
                vm.return_scalar(result).unwrap_or(Next::Stop)
            };
        /// Returns control to the Rust code that started the run.
        Exit(result: Option<Operand>) [ends, returns]
            fast { Next::Stop };
        Define(function: FunctionId, body: BodyId)
            slow { vm.bind_function(function, body) };

        // Values.

        Arithmetic(a: Operand, operator: Arithmetic, b: Operand) writes(to: Operand) [mutates]
            fast {
                let result = integer_operation(operator, vm.registers.integer(a)?, vm.registers.integer(b)?)?;
                vm.registers.put(to, Value::Int(result))
            }
            slow {
                let b = vm.registers.take(b);
                vm.operate([to, a], tree::operator(operator), b, at)?
            };
        /// `list + [item]`.
        Append(list: Operand, item: Operand) writes(to: Operand) [mutates]
            slow {
                let item = vm.registers.take(item);
                vm.operate([to, list], operators::append, item, at)?
            };
        Negate(number: Scalar) -> to: Operand [pure]
            fast { Value::Int(number.checked_neg()?) }
            slow { Value::Int(operators::negate(&vm.runtime.context(at), number)?) };
        Compare(a: Operand, comparison: Comparison, b: Operand) -> to: Operand
            slow { Value::from(vm.compare(a, comparison, b, at)?) };
        Contains(item: Operand, whole: Operand) -> to: Operand
            slow { Value::from(vm.binary([whole, item], operators::contains, at)?) };
        Index(of: Operand, index: Operand) -> to: Operand
            fast { vm.list_item(of, index)? }
            slow { vm.binary([of, index], indexing::index, at)? };
        /// Without a `bound`, the slice goes to the end.
        Slice(of: Operand, from: Scalar, last: Scalar, bound: Option<RangeEnd>) -> to: Operand
            slow {
                let end = bound.map_or(Bound::Unbounded, |it| it.at(Some(last)));
                let mut context = vm.runtime.context(at);
                vm.registers.inspect(of, |of| indexing::slice(&mut context, of, from, end))?
            };
        Range(from: Scalar, last: Scalar, bound: RangeEnd) -> to: Operand
            slow { Value::List(indexing::range(&vm.runtime.context(at), from, bound.at(Some(last)))?) };
        List(items: Operands) -> to: Operand
            slow { vm.list(items, at)? };
        /// Builds an interpolated string.
        Template(parts: Box<[Spanned]>) writes(to: Operand) [mutates]
            slow { vm.template(to, parts, at)? };
        /// Destructures a list or a string, which must have as many items as there are `parts`.
        Unpack(whole: Operand) writes(parts: Operands)
            slow { vm.unpack(whole, parts.iter().copied(), at)? };
        Store(store: Box<Store>) [mutates]
            fast { vm.store_scalar(store)? }
            slow { vm.store(store, at)? };
        /// Calls a built-in function that depends on its arguments alone.
        CallBuiltin(builtin: &'static Builtin, arguments: Operands) -> to: Operand
            slow { vm.builtin(builtin, arguments, at)? };

        // The world.

        /// Calls a built-in function that only reads the world.
        Query(query: WorldFunction, arguments: Operands) -> to: Operand
            slow { vm.apply(arguments, |runtime, values| cells::call(runtime, query, values, at))? };
        /// Calls a world function that has side effects, such as `swap` or `random`.
        Act(query: WorldFunction, arguments: Operands) -> to: Operand [acts]
            slow { vm.call_action(query, arguments, at)? };
        Fact(fact: Fact) -> to: Operand
            slow { vm.fact(fact, at)? };
        Field(owner: Operand, field: &'static Field) -> to: Operand
            slow { vm.field(owner, field, at)? };
        /// The `answer` of a walker, or else of the current walk.
        Answer(walker: Option<Operand>) -> to: Operand [acts]
            slow { vm.fact_of(walker.as_ref(), Fact::Answer, at)? };
        SetField(owner: Operand, field: &'static Field, value: Operand)
            slow { vm.set_field(owner, field, value, at)? };
        /// `captured` is the list of values captured by a world that is defined in a block.
        Select(world: WorldId, captured: Option<Operand>) [acts]
            slow {
                let captured = captured.map_or(Value::Unset, |list| vm.registers.take(&list));
                vm.select(world, captured, at)?
            };
        /// Passes a setting to the world that is being built.
        Set(setting: Box<Setting>, values: Box<[Spanned]>)
            slow { vm.add_setting(*setting, values, at)? };

        // Walks.

        /// `forward n` or `back n`.
        Travel(steps: Scalar, motion: Motion) [acts]
            slow { vm.travel((steps < 0) != (motion == Motion::Back), steps.unsigned_abs(), at)? };
        /// `written` is the span of the count, if it may have been meant as degrees.
        Turn(turns: Scalar, motion: Motion, written: Option<Span>) [acts]
            slow { vm.turn_counted(turns, motion, written, at)? };
        Face(direction: Spanned) [acts]
            slow {
                let value = vm.registers.take(&direction.0);
                vm.face_towards(value, direction.1, at)?
            };
        Follow(route: Operand, is_in_key: bool) [acts]
            slow { vm.follow(route, is_in_key, at)? };
        JumpToCell(target: Spanned) [acts]
            slow { vm.jump(target, at)? };
        Stop() [ends, acts]
            slow { vm.stop(at)? };
        BeginWalk(start: Box<StartOperands>) [acts]
            slow { vm.walk_from(start, at)? };
        EnterWith(walker: Operand)
            slow { vm.enter_walker(walker, at)? };
        LeaveWith()
            fast { vm.runtime.state.walkers.leave() };
        Pay(amount: Scalar)
            fast { (amount >= 0).then(|| vm.runtime.state.walkers.current.pay(amount))?? }
            slow { vm.pay(amount, at)? };
        Explore(search: Box<SearchCode>) [acts]
            slow { vm.explore(search, at)? };
        BeginMove()
            fast { vm.runtime.state.walkers.current.begin_move() };
        /// An empty `move`, in a search that carries no variables.
        EmptyMove()
            slow { vm.add_move_result(0, at)? };
        /// `carried` are the variables that the search carries.
        EndMove(carried: Operands)
            slow { vm.end_move(carried, at)? };

        // Output.

        Note(note: Operand)
            slow { vm.note(note, at)? };
        Print(values: Box<[Spanned]>)
            slow { vm.print(values, at)? };
        Show()
            slow { vm.show(at)? };
        /// `sides` has both operands, if the assertion is a comparison.
        AssertionFailed(sides: Operands) [ends]
            slow { vm.fail_assertion(sides, at)? };
        Fail(message: Operand, place: Option<Operand>) [ends]
            slow { vm.fail(message, place, at)? };

        // Only code that is compiled for debugging has these.

        /// This and `EndMutation` surround an instruction that changes a variable in place.
        BeginMutation(target: Slot)
            fast { vm.skips_mutation(target)? }
            slow { vm.begin_mutation(target) };
        EndMutation(target: Slot)
            fast { vm.state.pending_patch.is_none().then_some(())? }
            slow { vm.end_mutation(target, at) };
        /// Marks the start of a statement.
        Statement()
            fast { vm.runtime.options.trace.then(|| vm.runtime.clock.count_statement())?? }
            slow { vm.report(Action::Statement, at)? };

        // The rest are specialised: only the optimiser emits them, in place of generic ones.

        // Scalars.

        CopyScalar(from: Scalar) -> to: Word [pure]
            fast { from };
        LoadGlobal(global: Global) -> to: Word [pure]
            fast { vm.registers.global(global).get() };
        StoreGlobal(from: Scalar) writes(global: Global)
            fast { vm.registers.global(global).set(from) };
        Unbox(from: Slot) -> to: Word [pure]
            fast { vm.registers.slot(from).int() };
        Add(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { a.checked_add(b)? }
            slow { vm.calculate(a, Arithmetic::Add, b, at)? };
        Subtract(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { a.checked_sub(b)? }
            slow { vm.calculate(a, Arithmetic::Subtract, b, at)? };
        Multiply(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { operators::product(a, b)? }
            slow { vm.calculate(a, Arithmetic::Multiply, b, at)? };
        Divide(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { operators::quotient(a, b)? }
            slow { vm.calculate(a, Arithmetic::Divide, b, at)? };
        Remainder(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { operators::modulo(a, b)? }
            slow { vm.calculate(a, Arithmetic::Remainder, b, at)? };
        Min(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { a.min(b) };
        Max(a: Scalar, b: Scalar) -> to: Word [pure]
            fast { a.max(b) };
        Sign(number: Scalar) -> to: Word [pure]
            fast { number.signum() };
        Abs(number: Scalar) -> to: Word [pure]
            fast { number.checked_abs()? }
            slow { library::abs(&mut vm.runtime.context(at), &[Value::Int(number)])?.int() };
        CompareScalars(a: Scalar, comparison: Comparison, b: Scalar) -> to: Word [pure]
            fast { comparison.is_true_for(a.cmp(&b)) };
        JumpIfEqual(a: Scalar, b: Scalar) -> to: Label [pure]
            fast { a == b };
        JumpIfNotEqual(a: Scalar, b: Scalar) -> to: Label [pure]
            fast { a != b };
        JumpIfLess(a: Scalar, b: Scalar) -> to: Label [pure]
            fast { a < b };
        JumpIfLessOrEqual(a: Scalar, b: Scalar) -> to: Label [pure]
            fast { a <= b };
        /// Jumps if `a` and `b` are the same cell, or if `is` is false, different cells.
        JumpIfSameCell(a: Scalar, b: Scalar, is: bool) -> to: Label
            fast { (vm.id(Cell(a))? == vm.id(Cell(b))?) == is }
            slow { vm.runtime.context(at).same_cell(Cell(a), Cell(b))? == is };

        // Lists, strings and tables.

        Len(of: Operand) -> to: Word [pure]
            fast {
                let len = i64::try_from(vm.registers.try_slot(of.slot()?)?.quick_len()?).ok()?;
                vm.registers.consume(of);
                len
            }
            slow {
                let mut context = vm.runtime.context(at);
                vm.registers.inspect(of, |of| library::len(&mut context, slice::from_ref(of)))?.int()
            };
        /// An item that is known to be a scalar.
        ItemScalar(of: Slot, index: Operand) -> to: Word [pure]
            fast { vm.list_in(of)?.scalar_at(vm.registers.integer(index)? as u64)? }
            slow { vm.binary([&Operand::Value(of), index], indexing::index_scalar, at)? };
        /// The first index of `rows[row][col]`. The fast block also does the second, which is the
        /// next instruction, and jumps over it.
        GridItem(rows: Slot, row: Scalar, col: Scalar) writes(line: Slot, item: Word) -> past: Label
            fast { vm.grid_item(rows, row, col).map(|it| vm.registers.set(item, it))?; true }
            slow { *vm.registers.slot_mut(line) = vm.item(rows, row, at)?; false };
        UnpackScalars(whole: Operand) writes(parts: Box<[Word]>)
            fast { vm.unpack_tuple(vm.registers.try_slot(whole.slot()?)?.tuple()?, parts)? }
            slow { vm.unpack(whole, parts.iter().map(|&it| Operand::Unboxed(TypeSet::ANY, it.into())), at)? };
        Tuple(items: TupleItems) -> to: Operand
            fast {
                let words = items.scalars.map(|it| vm.registers.scalar(it));
                Value::List(List::Tuple(Tuple::from_scalars(words, items.len, items.cells)?))
            }
            slow { Value::list(items.operands().iter().map(|it| vm.registers.get(it))) };
        NextScalar(items: Slot, index: Word) writes(item: Word) -> body: LoopTarget
            fast { vm.next_scalar(items, index, item)? }
            slow { vm.next_item(items, index, &Operand::Unboxed(TypeSet::ANY, item.into())) };
        /// `NextItem`, for a body that starts by unpacking the item. The fast block also unpacks
        /// it.
        NextParts(items: Slot, index: Word, parts: Box<[Word]>) writes(item: Slot, body: LoopTarget)
            fast {
                let has_item = vm.next_parts(items, index, parts)?;
                LoopTarget(Label(body.0.0 + 1)).apply(vm, has_item)
            }
            slow {
                let has_item = vm.next_item(items, index, &Operand::Value(item));
                body.apply(vm, has_item)
            };

        // Cells.

        Here() -> to: Word
            fast { vm.runtime.here().0 };
        Facing() -> to: Word
            fast { vm.pose().side.0 };
        Ahead() -> to: Word
            fast { vm.cell_behind_fast(vm.pose().side)?.0 }
            slow { vm.cell_behind(vm.pose().side).0 };
        Behind() -> to: Word
            slow { vm.cell_behind(vm.pose().flipped().side).0 };
        Beside(turns: Scalar) -> to: Word
            slow { vm.cell_behind(vm.pose().beside(turns)).0 };
        /// A fact of the current walk that is a scalar.
        ScalarFact(fact: Fact) -> to: Word
            fast { facts::scalar(&vm.runtime.state, &vm.runtime.state.walkers.current, fact)? }
            slow { vm.fact(fact, at)?.into_int() };
        /// A field of a cell that is a scalar.
        Property(cell: Scalar, property: CellProperty) -> to: Word
            fast { fields::scalar_fast(vm.map(), vm.id(Cell(cell))?, property)? }
            slow { fields::read(vm.runtime, Cell(cell), property, at)?.into_int() };
        Mark(cell: Scalar) -> to: Word
            fast { vm.map().small_mark(vm.id(Cell(cell))?)? }
            slow { fields::read(vm.runtime, Cell(cell), CellProperty::Mark, at)?.into_int() };
        MarkHere() -> to: Word
            fast { vm.map().small_mark(vm.pose().cell)? }
            slow { vm.map().mark(vm.pose().cell) };
        SetMark(cell: Scalar, mark: Scalar)
            fast { vm.try_set_mark(vm.id(Cell(cell))?, mark)? }
            slow { vm.set_mark(Cell(cell), mark, at)? };
        SetMarkHere(mark: Scalar)
            fast { vm.try_set_mark(vm.pose().cell, mark)? }
            slow { vm.set_mark(vm.runtime.here(), mark, at)? };
        /// Starts a `for` over `around(cell)` or `touching(cell)`, usually without building the
        /// list.
        BeginNeighbours(cell: Scalar, query: WorldFunction) writes(state: Neighbours)
            fast { vm.grid_neighbours(state.remaining, Cell(cell), query)? }
            slow {
                let cells = cells::neighbours(vm.runtime, Cell(cell), query, at)?;
                vm.begin_neighbours(state, cells)
            };
        NextNeighbour(state: Neighbours) writes(item: Word) -> body: LoopTarget
            fast { vm.next_neighbour(state.remaining, item)? }
            slow { vm.next_listed_neighbour(state, item) };
        /// `cell(row, col)`.
        CellAt(row: Scalar, col: Scalar) -> to: Word
            fast { vm.runtime.cell(vm.map().geometry.grid().at(RowCol { row, col })?).0 }
            slow { cells::cell_at(vm.runtime, RowCol { row, col }).0 };
        /// `next(cell, direction)`.
        Neighbour(cell: Scalar, direction: Operand) -> to: Word
            slow {
                let next = |way: &Value| cells::next(vm.runtime, Cell(cell), way, at);
                vm.registers.inspect(direction, next)?.0
            };

        // One step or turn.

        Forward() [acts]
            fast { vm.forward_fast()? }
            slow { vm.travel_one(at)? };
        FaceSide(side: Scalar, written: Span) [acts]
            fast { vm.face_fast(Side(side.try_into().ok()?))? }
            slow { vm.face_towards(Value::Int(side), written, at)? };
        TurnOnce(is_right: bool) [acts]
            fast { vm.face_fast(vm.pose().next_side(is_right))? }
            slow { vm.turn(if is_right { 1 } else { -1 }, at)? };
        /// All of `if a == b { right } else { left }`, with no branch for the processor to
        /// mispredict. The slow block does only the jump, to the second turn.
        TurnIfEqual(a: Scalar, b: Scalar, is_right: bool, jumps_if_equal: bool) writes(past: Label) [acts]
            fast {
                vm.face_fast(vm.pose().next_side((a == b) == is_right))?;
                past.apply(vm, true)
            }
            slow { Label(past.0 - 1).apply(vm, (a == b) == jumps_if_equal) };
        /// A `Repeat` that runs iterations from a transition table.
        RepeatByTable(counter: Word, began: Word) -> body: LoopTarget
            fast { vm.table_row().is_none().then(|| vm.registers.count_down(counter))? }
            slow { vm.repeat_by_table(counter, began) };
        /// The `Forward` at the end of such a loop's body.
        LearnAndForward() [acts]
            fast { vm.transitions.is_idle().then(|| vm.forward_fast())?? }
            slow { vm.learn_and_forward(at)? };

        // Labels and characters. Comparisons use their integer codes, to avoid building strings.

        LabelCode(cell: Scalar) -> to: Word
            fast { vm.label(Cell(cell))?.0 }
            slow { vm.label_code(Cell(cell), at)? };
        CharacterCode(text: Operand, index: Operand) -> to: Word [pure]
            slow { vm.binary([text, index], indexing::index, at)?.char_code() };
        CharacterAt(text: Slot, index: Scalar) -> to: Word [pure]
            fast { character_code(vm.registers.try_slot(text)?, index)? }
            slow { vm.item(text, index, at)?.char_code() };
        /// The code of any value. Only a string of at most one character can equal the other
        /// operand.
        CodeOfValue(value: Operand) -> to: Word
            fast {
                let code = vm.registers.peek(value).char_code();
                vm.registers.consume(value);
                code
            };
        /// `cell.label` as a string. The fast block handles a label of one ASCII character.
        LabelString(cell: Scalar) -> to: Operand
            fast { Value::Str(Str::from_ascii(vm.label(Cell(cell))?.ascii_char()? as u8)) }
            slow { fields::read(vm.runtime, Cell(cell), CellProperty::Label, at)? };
        /// `int(cell.label)`.
        LabelInt(cell: Scalar) -> to: Operand
            fast { Value::Int(vm.label(Cell(cell))?.ascii_char()?.to_digit(10)?.into()) }
            slow { vm.label_as_int(Cell(cell), at)? };
    } };
}

pub(super) use opcodes;
