package finding

// A Check describes one kind of finding. It is declared once, by Section.Add, in the product that raises it.
type Check struct {
	// Name never changes: users' settings hold it.
	Name string
	// Doc says what a finding means, and Remedy what to do about it. Both go into the reference.
	Doc, Remedy string
	// Severity is the default, which the user can change unless Fixed is set.
	Severity Severity
	Fixed    bool
	Class    Class
}

// A Class is a set of traits by which a check's findings are blamed on the chart or on its values.
type Class uint8

const (
	// Text is a fault in how a template writes, rather than in what the values say.
	Text Class = 1 << iota
	// Relation is a fault among fields, of which each may be right alone.
	Relation
	// Refusal is the chart turning values down on purpose.
	Refusal
	// Stops means that nothing was rendered.
	Stops
	// Masks means that a whole object, or more, could not be checked.
	Masks
	// Kubelet means that a server takes the object, and a kubelet then refuses its pods.
	Kubelet
	// Link is a fault between two objects, of which each may be right alone.
	Link
)

// A Section is a list of checks under one title in the reference.
type Section struct {
	Title  string
	Checks []Check
}

// Add lists a check, and returns the name that its findings carry. It is for declaring a variable of the package
// that owns the section, so that no check can be raised without being listed.
func (s *Section) Add(c Check) string {
	s.Checks = append(s.Checks, c)
	return c.Name
}
