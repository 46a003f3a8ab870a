package program

import "testing"

func TestSchemaErrorOfAProgramHasOneOrder(t *testing.T) {
	const one = `header:
db:
- at '': additional properties 'foo', 'bar' not allowed
app:
- at '/b': 'anyOf' failed
  - at '/b': want string
  - at '/b': want null
- at '/a': minimum`
	const want = `header:
app:
- at '/a': minimum
- at '/b': 'anyOf' failed
  - at '/b': want null
  - at '/b': want string
db:
- at '': additional properties 'bar', 'foo' not allowed`
	for _, text := range []string{one, want} {
		if got := sortedSchemaError(text); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
