package checktest

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// AimedFile holds objects that are aimed at single rules, with their verdicts. It is relative to this package.
const AimedFile = "testdata/aimed.txtar"

// Servers returns the versions of the API servers whose verdicts are recorded, oldest first.
func Servers() []kube.Version { return []kube.Version{25, 29, 32, 34} }

// Aimed returns the objects of AimedFile, whose first lines describe it, with the verdicts of one of Servers. One
// that is not yet recorded counts as accepted.
func Aimed(t testing.TB, server kube.Version) []Verdict {
	t.Helper()
	var verdicts []Verdict
	for _, file := range txtar.Parse(read(t, AimedFile)).Files {
		frame, lines, _ := strings.Cut(string(file.Data), "\n")
		for line := range strings.Lines(lines) {
			marks, filling, _ := strings.Cut(strings.TrimSpace(line), " ")
			objects := manifest.Objects(manifest.Split("", strings.Replace(frame, "HERE", filling, 1)))
			if len(objects) != 1 || len(marks) != len(Servers()) {
				t.Fatalf("%s: %s: this line makes no object: %s", AimedFile, file.Name, line)
			}
			verdicts = append(verdicts, Verdict{Slip: file.Name + ": " + filling, Object: objects[0],
				Refused: marks[slices.Index(Servers(), server)] == refused})
		}
	}
	return verdicts
}

// MarkAimed returns a text of AimedFile with one server's marks replaced, given its verdicts on what Aimed returns.
func MarkAimed(text []byte, server kube.Version, verdicts []Verdict) []byte {
	archive := txtar.Parse(text)
	for _, file := range archive.Files {
		for i := range len(file.Data) - 1 {
			if file.Data[i] == '\n' {
				file.Data[i+1+slices.Index(Servers(), server)] = verdicts[0].mark()
				verdicts = verdicts[1:]
			}
		}
	}
	return txtar.Format(archive)
}
