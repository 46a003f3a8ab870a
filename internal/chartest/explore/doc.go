// Package explore searches for sensible values that make a chart fail to render or fail a check.
//
// The work has five steps, and each has its own package or files.
//
//  1. Package space says what can be set (a knob), to what (an option), and how sure it is that the chart means to
//     take that option.
//  2. Package solve chooses options that reach a goal, such as a branch of a template. The options of one render are
//     a trial.
//  3. The search packs many goals into each trial (pack.go), renders it (observe.go), and shrinks each new finding to
//     the fewest options that keep it (shrink.go). Those are its cause, which later trials steer around (search.go).
//     A chart that does not render as it is first gets the least that it needs, its footing (footing.go).
//  4. Package blame decides whether a cause is the chart's fault (judge.go gives it the evidence). What is left is
//     confirmed on the untouched chart (confirm.go), sorted into mistakes (group.go), and reported.
//  5. Package mend looks for an edit that cures each error (fix.go hands it the errors and the clean renders).
package explore
