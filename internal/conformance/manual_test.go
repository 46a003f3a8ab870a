package conformance

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// The commands of these pages need only our programs and git, so this test has no build tag.
// TestCommands follows the pages that need Helm or Go.
func TestManual(t *testing.T) {
	installed := installCommands(t)
	for _, page := range []string{
		"docs/coverage.md",
		"docs/goldens.md",
		"docs/helm4.md",
		"docs/reference/golden-format.md",
		"docs/repositories.md",
		"docs/schemas.md",
		"docs/secrets.md",
		"docs/services.md",
		"docs/strength.md",
		"docs/upgrades.md",
		"docs/values.md",
	} {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			installed(newTerminal(t)).follow(page)
		})
	}
}

// installCommands builds both programs, and returns a function that puts them on a terminal's PATH.
func installCommands(t *testing.T) func(terminal) terminal {
	t.Helper()
	// Go's test cache knows only of the files that the test itself looks at.
	for _, folder := range []string{"cmd", "fixtures", "internal", "pkg"} {
		err := filepath.WalkDir(filepath.Join("..", "..", folder), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			t.Fatal(err)
		}
	}
	installer := newTerminal(t)
	installer.run(`cd "$CHECKOUT" && GOBIN=$OLDPWD go install ./cmd/chartest ./cmd/schemagen`)
	return func(s terminal) terminal {
		return s.with("PATH=" + installer.dir + string(os.PathListSeparator) + os.Getenv("PATH"))
	}
}
