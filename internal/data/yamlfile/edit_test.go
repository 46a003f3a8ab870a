package yamlfile

import "testing"

func TestWithEntry(t *testing.T) {
	for before, want := range map[string]string{
		"":                                 "cases:\n  new: [1]\n",
		"# Mine.\na: 1":                    "# Mine.\na: 1\ncases:\n  new: [1]\n",
		"  a: 1\n":                         "  a: 1\n  cases:\n    new: [1]\n",
		"cases: # Why.\nb: 1\n":            "cases: # Why.\n  new: [1]\nb: 1\n",
		"'cases':\n  # Old.\n    old: 1\n": "'cases':\n    new: [1]\n  # Old.\n    old: 1\n",
		"a: |\n  cases:\ncases: ~\n":       "a: |\n  cases:\ncases: {\"new\": [1]}\n",
		"cases: &all {}\n":                 "cases: &all {\"new\": [1]}\n",
		"{é: 1, cases: {old: 1}}":          "{é: 1, cases: {\"new\": [1], old: 1}}\n",
		"\ufeff{\r\n\"a\": 1}":             "{\"cases\": {\"new\": [1]}, \n\"a\": 1}\n",
		"a: &a {old: 1}\ncases: *a\n":      "",
		"cases: &a {old: 1}\nb: *a\n":      "",
		"a: 1\n---\n":                      "",
	} {
		file, err := Parse("f.yaml", []byte(before))
		if err != nil {
			t.Fatal(err)
		}
		got, err := file.WithEntry("cases", "new", []int{1})
		if string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", before, got, err, want)
		}
	}
}
