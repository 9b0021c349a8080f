use super::*;

/// The reducer that the row with these cells is sent to.
fn reducer_of(measured: &Measured, cells: &str) -> u32 {
    let reducer = |event| match event {
        Event::Assign { at, reducer } if measured.cells(measured.run.row(at)) == cells => Some(reducer),
        _ => None,
    };
    measured.events().find_map(reducer).unwrap()
}

fn lamp_meets_its_category(measured: &Measured) -> bool {
    reducer_of(measured, "1,lamp,25,10") == reducer_of(measured, "10,home")
}

/// The tables of the values in each call of `reduce` for the first key.
fn first_calls(measured: &Measured) -> Vec<Vec<Side>> {
    let calls = &measured.run.outcome.details.joining_tasks().next().unwrap().calls;
    calls.iter().filter(|(key, _)| *key == calls[0].0).map(|(_, sides)| sides.clone()).collect()
}

#[test]
fn reduce_side() {
    let case = Case::of("reduce-side");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Assign { .. }) && case.about(0) == "10,home");
    assert!(lamp_meets_its_category(&case));
    assert!(matches!(case.event(1), Event::Take { partners: 0, .. }) && case.state(1).held.len() == 3);
    assert!(matches!(case.event(2), Event::Take { partners: 0, .. }) && case.about(2) == "4,kite,12,40");
    assert_eq!((case.rows_with(Right, case.key(2)), case.sent()), (0, case.all_rows()));
    assert!(
        tried
            .run
            .outcome
            .details
            .joining_tasks()
            .flat_map(|task| &task.calls)
            .all(|(_, sides)| { sides[0] == Right || !sides.contains(&Right) })
    );
    assert_eq!(tried.counted(Counter::PeakHeld), case.counted(Counter::PeakHeld));
    case.check(&[
        &[],
        &[case.key(0)],
        &[],
        &[case.key(2)],
        &[case.sent(), case.io(), case.counted(Counter::PeakHeld)],
        &[],
        &[],
    ]);
}

#[test]
fn secondary_sort() {
    let case = Case::of("secondary-sort");
    let (tried, plain) = (case.tried(), case.with("algorithm=reduce-side"));
    assert!(matches!(case.event(0), Event::Assign { .. }) && case.about(0) == "10,home");
    assert!(lamp_meets_its_category(&case) && !lamp_meets_its_category(&case.with("partitioner=false")));
    assert!(matches!(case.event(1), Event::Sorted { .. }) && case.state(1).phase == Some(Phase::MergeSegments));
    assert!(matches!(case.event(2), Event::Call { .. }) && case.about(2) == "10,home");
    assert_eq!(first_calls(&case), [[Right, Left, Left, Left]]);
    assert_eq!((case.io(), case.missing(), tried.results()), (plain.io(), 0, 0));
    case.check(&[
        &[],
        &[case.key(0), case.key(0)],
        &[],
        &[case.rows_with(Right, case.key(2)), case.rows_with(Left, case.key(2))],
        &[case.io(), case.counted(Counter::PeakHeld), plain.counted(Counter::PeakHeld)],
        &[],
        &[tried.missing()],
    ]);
}

#[test]
fn composite_key() {
    let case = Case::of("composite-key");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Assign { .. }) && matches!(case.event(1), Event::Sorted { .. }));
    assert!(matches!(case.event(2), Event::Call { .. }));
    let is_trouble = |run: &crate::replay::Run, step| crate::narration::caption(&run.at(step)).trouble;
    // The order does its harm only once the Partitioner has brought a key's rows together.
    assert_eq!([0, 1, 2].map(|at| is_trouble(&case.run, case.steps[at])), [true, false, true]);
    let is_sort = |step| matches!(tried.run.outcome.log.event(step), Some(Event::Sorted { .. }));
    assert!((1..tried.run.last_step()).any(|step| is_sort(step) && is_trouble(&tried.run, step)));
    assert!(!lamp_meets_its_category(&case) && lamp_meets_its_category(&tried));
    assert_eq!(first_calls(&tried), [vec![Left; 3], vec![Right]]);
    let all_on = "partitioner=true sort_comparator=true grouping_comparator=true";
    let without = |piece| case.with(&format!("{all_on} {piece}=false"));
    assert_eq!(first_calls(&without("grouping_comparator")), [vec![Right], vec![Left; 3]]);
    let most = ["partitioner", "sort_comparator", "grouping_comparator"].map(|piece| without(piece).results());
    case.check(&[
        &[],
        &[],
        &[],
        &[],
        &[most.into_iter().max().unwrap(), case.with(all_on).results()],
        &[],
        &[tried.results()],
    ]);
}

#[test]
fn map_side() {
    let case = Case::of("map-side");
    let tried = case.tried();
    assert!(matches!(case.event(0), Event::Send { .. }) && case.pile(0).len() == case.rows(Right));
    assert_eq!(case.event(1), Event::Task { task: 1 });
    assert_eq!((case.writes(), case.sent()), (0, case.tasks() * case.rows(Right)));
    assert_eq!(tried.sent(), case.sent() + case.rows(Right));
    assert!(case.refuses("frames=3"));
    case.check(&[
        &[],
        &[],
        &[case.inputs(1, Right)[0].pages()],
        &[case.pages(Left), case.tasks(), case.pages(Right), case.io(), case.with("algorithm=reduce-side").io()],
        &[],
        &[tried.tasks(), tried.io() - case.io()],
    ]);
}

#[test]
fn map_side_wrong() {
    let case = Case::of("map-side-wrong");
    assert!(matches!(case.event(0), Event::Send { .. }));
    assert_eq!(case.event(1), Event::Task { task: 1 });
    assert_eq!((case.tried_scenario().frames, case.tried_refusal().as_str()), (case.frames() - 1, "frames"));
    case.check(&[
        &[],
        &[case.state(0).counters[Counter::NetworkRecords] as u32, case.with("algorithm=reduce-side frames=4").sent()],
        &[case.inputs(1, Right)[0].pages(), case.inputs(1, Left)[0].pages()],
        &[case.reads(Right).count() as u32, case.io()],
        &[],
        &[case.pages(Right)],
    ]);
}

#[test]
fn skew() {
    let case = Case::of("skew");
    let (tried, more, hot) = (case.tried(), case.with("reducers=6"), case.key(0));
    assert!(matches!(case.event(0), Event::Assign { .. }));
    let (Event::Task { task }, Some(Phase::Reduce)) = (case.event(1), case.state(1).phase) else { panic!() };
    let straggler = case.run.outcome.details.tasks()[task as usize].load;
    let [other, another] = case.loads().into_iter().filter(|&load| load != straggler).collect::<Vec<_>>()[..] else {
        panic!()
    };
    assert_eq!(other, another);
    assert!(tried.loads().iter().all(|&load| load == tried.loads()[0] && load < straggler));
    case.check(&[
        &[hot, case.rows_with(Left, hot), case.rows(Left)],
        &[case.rows_with(Left, hot)],
        &[straggler, other],
        &[more.tasks(), more.run.outcome.details.slowest_load()],
        &[],
        &[tried.tasks(), tried.inputs(0, Left)[0].len()],
    ]);
}
