package finding

import "strings"

// An Object names the Kubernetes object that a finding is about. The zero Object is none.
type Object struct {
	Kind, Name string
	// Apart tells the object from others of its kind and name, as in " (namespace web)" or " #2". It is mostly empty.
	Apart string
}

// ObjectCalled returns the Object that prints as text, for a caller that has only that.
func ObjectCalled(text string) Object {
	kind, name, _ := strings.Cut(text, "/")
	return Object{Kind: kind, Name: name}
}

// IsZero reports whether o names no object.
func (o Object) IsZero() bool { return o == Object{} }

// String returns Kind/name and what sets the object apart, or "" for no object.
func (o Object) String() string {
	if o.IsZero() {
		return ""
	}
	return o.Kind + "/" + o.Name + o.Apart
}

// MarshalText makes an Object a string in JSON.
func (o Object) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (o *Object) UnmarshalText(text []byte) error {
	*o = ObjectCalled(string(text))
	return nil
}
