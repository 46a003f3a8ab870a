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

// VerdictsFile names the file of a server's verdicts on damaged objects. It is relative to this package.
func VerdictsFile(server kube.Version) string {
	return "testdata/verdicts/" + server.String() + ".txtar"
}

const (
	recordCommand = "go test -tags conformance ./internal/conformance -run APIServer/./damaged -record -servers all"
	accepted      = '.'
	refused       = 'x'
)

// A Verdict is what a real API server said to a sound object with one slip in it.
type Verdict struct {
	Slip    string
	Object  *manifest.Object
	Refused bool
}

func (v Verdict) mark() byte {
	if v.Refused {
		return refused
	}
	return accepted
}

// FormatVerdicts returns the text of VerdictsFile, given the verdicts on what Damaged yields for each sound object.
func FormatVerdicts(t testing.TB, server kube.Version, byObject [][]Verdict) []byte {
	t.Helper()
	archive := txtar.Archive{Comment: fmt.Appendf(nil, `Kubernetes %s gave these verdicts on the damaged twins of each object in sound/, in the order in which
Damaged yields them: %c is accepted and %c is refused. A digest of the twins follows each name. To record them again:

    %s

`, server, accepted, refused, recordCommand)}
	for i, o := range SoundIn(t, server) {
		file := txtar.File{Name: heading(t, o, byObject[i])}
		for line := range slices.Chunk(byObject[i], 100) {
			for _, v := range line {
				file.Data = append(file.Data, v.mark())
			}
			file.Data = append(file.Data, '\n')
		}
		archive.Files = append(archive.Files, file)
	}
	return txtar.Format(&archive)
}

// Recorded returns the verdicts of one of Servers. It fails the test if they were given on other objects than
// SoundIn and Damaged now make.
func Recorded(t testing.TB, server kube.Version) []Verdict {
	t.Helper()
	archive := txtar.Parse(read(t, VerdictsFile(server)))
	marksOf := map[string][]byte{}
	for _, file := range archive.Files {
		marksOf[file.Name] = bytes.Join(bytes.Fields(file.Data), nil)
	}
	var all []Verdict
	for _, o := range SoundIn(t, server) {
		var verdicts []Verdict
		for slip, damaged := range Damaged(o) {
			verdicts = append(verdicts, Verdict{Slip: slip, Object: damaged})
		}
		marks := marksOf[heading(t, o, verdicts)]
		if len(marks) != len(verdicts) {
			t.Fatalf("%s has no verdicts on %s as it now is; run %s", VerdictsFile(server), o, recordCommand)
		}
		for i, mark := range marks {
			verdicts[i].Refused = mark == refused
		}
		all = append(all, verdicts...)
	}
	return all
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
