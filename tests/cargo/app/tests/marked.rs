#[test]
fn a_test_runs_a_variant() {
    assert_eq!(helper::marked(&[7]), (3, "x1"));
}
