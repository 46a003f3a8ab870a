//go:build unix

package golden

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/layout"
)

func TestAFailedWriteLosesNothing(t *testing.T) {
	const dirVariable = "GOLDEN_TEST_FAILING_UPDATE"
	if dir := os.Getenv(dirVariable); dir != "" {
		update(t, Open(dir), layout.Default, renderApp("level=info", strings.Repeat("long", 1000)))
		return
	}
	// A limit on the size of files fails a write halfway, as a full disk does.
	for name, prepare := range map[string]string{"full disk": "ulimit -f 1", "read-only folder": `chmod a-w "$` + dirVariable + `"`} {
		t.Run(name, func(t *testing.T) {
			if name == "read-only folder" && os.Geteuid() == 0 {
				t.Skip("root may write anywhere")
			}
			dir := t.TempDir()
			defer os.Chmod(dir, 0o755) //nolint:errcheck // TempDir reports a folder that it cannot remove.
			update(t, Open(dir), layout.Default, renderApp())
			before := contents(t, dir)

			child := exec.Command("sh", "-c", prepare+` && exec "$0" '-test.run=^TestAFailedWriteLosesNothing$'`, os.Args[0])
			child.Env = append(os.Environ(), dirVariable+"="+dir)
			if out, err := child.CombinedOutput(); err == nil || !strings.Contains(string(out), "write "+dir+"/default.yaml: ") {
				t.Errorf("got %v and %s, want an error that names the golden", err, out)
			}
			if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
