package values

import (
	"encoding/json"
	"errors"
)

// Either is a value that a chart takes in two shapes, such as a map or a list.
// At most one of its fields is set. Nest it for more shapes.
type Either[A, B any] struct {
	First  *A
	Second *B
}

// MarshalJSON writes the field that is set, or null.
func (e Either[A, B]) MarshalJSON() ([]byte, error) {
	if e.First != nil {
		return json.Marshal(e.First)
	}
	return json.Marshal(e.Second)
}

// UnmarshalJSON sets the first field that data fits, and neither for null.
func (e *Either[A, B]) UnmarshalJSON(data []byte) error {
	var first *A
	firstErr := json.Unmarshal(data, &first)
	if firstErr == nil {
		*e = Either[A, B]{First: first}
		return nil
	}
	var second *B
	if err := json.Unmarshal(data, &second); err != nil {
		return errors.Join(firstErr, err)
	}
	*e = Either[A, B]{Second: second}
	return nil
}
