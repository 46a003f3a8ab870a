// Package space says what can be set in a chart, to what, and how sure that is. It renders nothing.
//
// A Knob is a value that templates read, or a setting of the release. An Option is one way to set it. Each option
// carries its Trust, which says how sure it is that the chart means to take it, and Why, the evidence or the guess.
package space
