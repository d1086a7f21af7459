//! A higher-order, polymorphic step that tabulates a function of the module.

/// Stands for `void tabulate(T *table, unsigned count, T (*f)(unsigned))`, for any `T`.
#[llspec_plugin::step]
fn tabulate<T>(table: &mut Vec<T>, count: u32, f: impl Fn(u32) -> T) {
    table.extend((0..count).map(f));
}
