package checktest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// VerdictsFile holds the recorded verdicts. It is relative to this package.
const VerdictsFile = "testdata/verdicts.txtar"

const (
	recordCommand = "go test -tags conformance ./internal/conformance -run APIServer/damaged -record"
	accepted      = '.'
	refused       = 'x'
)

// A Verdict is what a real API server said to a sound object with one slip in it.
type Verdict struct {
	Slip    string
	Object  *manifest.Object
	Refused bool
}

// FormatVerdicts returns the text of VerdictsFile, given the verdicts on what Damaged yields for each sound object.
func FormatVerdicts(t testing.TB, server kube.Version, byObject [][]Verdict) []byte {
	t.Helper()
	archive := txtar.Archive{Comment: fmt.Appendf(nil, `%s
That Kubernetes API server gave these verdicts on the damaged twins of each object in sound/, in the order in which
Damaged yields them: %c is accepted and %c is refused. A digest of the twins follows each name. To record them again:

    %s

`, server, accepted, refused, recordCommand)}
	for i, o := range manifest.Objects(Sound(t)) {
		file := txtar.File{Name: heading(t, o, byObject[i])}
		for line := range slices.Chunk(byObject[i], 100) {
			for _, v := range line {
				mark := byte(accepted)
				if v.Refused {
					mark = refused
				}
				file.Data = append(file.Data, mark)
			}
			file.Data = append(file.Data, '\n')
		}
		archive.Files = append(archive.Files, file)
	}
	return txtar.Format(&archive)
}

// Recorded returns the server's version and its verdicts. It fails the test if they were given on other objects than
// Sound and Damaged now make.
func Recorded(t testing.TB) (kube.Version, []Verdict) {
	t.Helper()
	archive := txtar.Parse(read(t, VerdictsFile))
	firstLine, _, _ := strings.Cut(string(archive.Comment), "\n")
	server, err := kube.ParseVersion(strings.TrimSpace(firstLine))
	if err != nil {
		t.Fatal(err)
	}
	marksOf := map[string][]byte{}
	for _, file := range archive.Files {
		marksOf[file.Name] = bytes.Join(bytes.Fields(file.Data), nil)
	}
	var all []Verdict
	for _, o := range manifest.Objects(Sound(t)) {
		var verdicts []Verdict
		for slip, damaged := range Damaged(o) {
			verdicts = append(verdicts, Verdict{Slip: slip, Object: damaged})
		}
		marks := marksOf[heading(t, o, verdicts)]
		if len(marks) != len(verdicts) {
			t.Fatalf("%s has no verdicts on %s as it now is; run %s", VerdictsFile, o, recordCommand)
		}
		for i, mark := range marks {
			verdicts[i].Refused = mark == refused
		}
		all = append(all, verdicts...)
	}
	return server, all
}

// heading ties verdicts to the object and the slips that they were given on.
func heading(t testing.TB, sound *manifest.Object, verdicts []Verdict) string {
	t.Helper()
	text, err := json.Marshal(sound.Fields)
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range verdicts {
		text = append(text, v.change()...)
	}
	return fmt.Sprintf("%s %.4x", sound, sha256.Sum256(text))
}

// change is the slip without its place, so that the spelling of paths does not bear on a digest.
func (v Verdict) change() string {
	_, value, _ := strings.Cut(v.Slip, " = ")
	return value + "\n"
}
