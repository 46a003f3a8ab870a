package textfile

import "testing"

func TestText(t *testing.T) {
	for raw, want := range map[string]string{
		"":                             "",
		"\ufeff":                       "",
		"é":                            "é\n",
		"\ufeffa\r\nb\rc\n":            "a\nb\nc\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n",
		"\xfe\xff\x00\xe9":             "é\n",
		"caf\xe9\n":                    "caf\xe9\n",
	} {
		if got := Text([]byte(raw)); string(got) != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestSavedLike(t *testing.T) {
	for raw, want := range map[string]string{
		"":                          "a\nb\nc\n",
		"x\n":                       "a\nb\nc\n",
		"\ufeffx\r\n":               "\ufeffa\r\nb\r\nc\r\n",
		"a\nx\r\nc\n":               "a\nb\r\nc\n",
		"a\r\nb\r\nc":               "a\r\nb\r\nc\r\n",
		"\xff\xfex\x00\r\x00\n\x00": "a\r\nb\r\nc\r\n",
	} {
		if got := SavedLike([]byte(raw), []byte("a\nb\nc\n")); string(got) != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}
