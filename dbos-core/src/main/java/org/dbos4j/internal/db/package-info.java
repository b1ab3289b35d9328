/// All SQL is in this package and its subpackages, in a `.sql` resource beside the class that runs
/// it. Every statement is safe to repeat after a lost reply. `docs/architecture.md` gives the
/// locking rules.
///
/// Statistics often say that the hot tables are empty, and then all indexes cost the same. Hot
/// statements therefore leave the planner no choice, by these idioms:
///
/// - `id = ANY (ARRAY(...))`, or a subquery with `OFFSET 0`, which cannot be flattened into a join.
/// - `id BETWEEN item.id AND item.id`, which unlike an equality cannot be turned into a hash or
///   merge join.
/// - `a - b = 0`, `a + 0` or `CASE WHEN ... THEN true END`, which hide a condition from the
///   indexes.
/// - The predicate of a partial index appears only in a statement that must use that index.
package org.dbos4j.internal.db;
