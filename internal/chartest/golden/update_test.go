package golden

import (
	"bufio"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartest/chartest/internal/chart/layout"
	"github.com/chartest/chartest/internal/kube/manifest"
)

func TestUpdateWritesUTF8AndKeepsLineEndings(t *testing.T) {
	utf16 := func(format string) func(string) string {
		return func(text string) string {
			var b []byte
			for _, c := range []byte(strings.ReplaceAll(text, "\n", "\r\n")) {
				b = fmt.Appendf(b, format, c)
			}
			return string(b)
		}
	}
	styles := map[string]func(string) string{
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":       func(text string) string { return "\ufeff" + text },
		"UTF-16 LE": func(text string) string { return "\xff\xfe" + utf16("%c\x00")(text) },
		"UTF-16 BE": func(text string) string { return "\xfe\xff" + utf16("\x00%c")(text) },
	}
	changed := renderApp("replicas: 1", "replicas: 2")
	for name, saved := range styles {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			save(t, dir, "default.yml", saved(fullText(manifest.Objects(renderApp()))))
			wantVerdict(t, dir, layout.Default, renderApp(), "")
			if update(t, Open(dir), layout.Default, renderApp()) {
				t.Error("an equal golden was written")
			}
			update(t, Open(dir), layout.Default, changed)
			if strings.HasPrefix(name, "UTF-16") {
				saved = styles["CRLF"]
			}
			if diff := cmp.Diff(map[string]string{"default.yml": saved(fullText(manifest.Objects(changed)))}, contents(t, dir)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestUpdateLeavesAHandWrittenGoldenThatPasses(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "default.yaml", "# Mine.\n"+strings.TrimSpace(app))
	save(t, dir, "case.yaml", "{changed: {Deployment/app: {set: {spec.replicas: 2}}}, chartest: changes/v2} # Why.")
	for name, rendered := range map[string][]manifest.Manifest{layout.Default: renderApp(), "case": renderApp("replicas: 1", "replicas: 2")} {
		wantVerdict(t, dir, name, rendered, "")
		if update(t, Open(dir), name, rendered) {
			t.Errorf("%s was written", name)
		}
	}
}

func TestUpdateOfDefaultAloneKeepsOtherGoldensUsable(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir)
	fits, misfits := renderApp("replicas: 1", "replicas: 2"), renderApp("--port=80", "--port=81")
	update(t, s, layout.Default, renderApp())
	update(t, s, "fits", fits)
	update(t, s, "misfits", misfits)
	before := contents(t, dir)

	update(t, s, layout.Default, renderApp("--port=80", "--listen=80"))
	if contents(t, dir)["fits.yaml"] != before["fits.yaml"] {
		t.Error("a golden that still fits was rewritten")
	}
	wantVerdict(t, dir, "fits", renderApp("--port=80", "--listen=80", "replicas: 1", "replicas: 2"), "")
	wantVerdict(t, dir, "fits", fits, `old "--listen=80", new "--port=80"`)
	wantVerdict(t, dir, "misfits", misfits, "")
	wantVerdict(t, dir, "misfits", renderApp("--port=80", "--listen=80"), `old "--port=81", new "--listen=80"`)

	// This is how the folder looks if the update dies just before it writes default.yaml.
	save(t, dir, "default.yaml", before["default.yaml"])
	wantVerdict(t, dir, "misfits", misfits, "")
}

func TestPrune(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir)
	for _, name := range []string{layout.Default, "kept", "gone"} {
		update(t, s, name, renderApp())
	}
	for _, name := range []string{"README.md", ".hidden.yaml", "kept.yml"} {
		save(t, dir, name, fullIntro)
	}
	save(t, dir, "theirs.yaml", app)
	removed, err := s.Prune([]string{"kept", "new"})
	if want := []string{filepath.Join(dir, "gone.yaml"), filepath.Join(dir, "kept.yml")}; err != nil || !slices.Equal(removed, want) {
		t.Errorf("got %q, %v; want %q", removed, err, want)
	}
	if _, _, err := s.Update("kept", Full, Render{Manifests: renderApp()}); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Prune([]string{"kept"}); err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Sorted(maps.Keys(contents(t, dir))), []string{".hidden.yaml", "README.md", "kept.yaml", "theirs.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNothingOutsideTheFolderIsTouched(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	dir := filepath.Join(root, "golden")
	update(t, Open(dir), layout.Default, renderApp())
	save(t, outside, "precious.yaml", "a: 1\n")
	for _, name := range []string{"", "..", "../x", "a/b", `a\b`, filepath.Join(outside, "precious")} {
		if _, _, err := Open(dir).Update(name, Full, Render{Manifests: renderApp()}); err == nil {
			t.Errorf("the name %q was accepted", name)
		}
	}
	links := map[string]string{"golden/case.yaml": "precious.yaml", "golden/orphan.yaml": "precious.yaml", "linked": ""}
	for link, target := range links {
		if err := os.Symlink(filepath.Join(outside, target), filepath.Join(root, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	if _, _, err := Open(dir).Update("case", Full, Render{Manifests: renderApp()}); err == nil {
		t.Error("Update replaced a file that it had not written")
	}
	if _, err := Open(dir).Prune([]string{layout.Default, "case"}); err != nil {
		t.Error(err)
	}
	linked := Open(filepath.Join(root, "linked"))
	if _, _, err := linked.Update("precious", Full, Render{Manifests: renderApp()}); err == nil {
		t.Error("Update replaced a file that it had not written")
	}
	if _, err := linked.Prune(nil); err != nil {
		t.Error(err)
	}
	if diff := cmp.Diff(map[string]string{"precious.yaml": "a: 1\n"}, contents(t, outside)); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateFollowsALinkUnlessToAnotherGolden(t *testing.T) {
	dir, shared := t.TempDir(), t.TempDir()
	update(t, Open(dir), layout.Default, renderApp())
	update(t, Open(shared), "far", renderApp())
	changed := renderApp("replicas: 1", "replicas: 2")
	for name, target := range map[string]string{"near": "default.yaml", "far": filepath.Join(shared, "far.yaml")} {
		if err := os.Symlink(target, filepath.Join(dir, name+".yaml")); err != nil {
			t.Skip("no symbolic links here:", err)
		}
		if _, _, err := Open(dir).Update(name, Full, Render{Manifests: changed}); err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, dir, name, changed, "")
	}
	wantVerdict(t, dir, layout.Default, renderApp(), "")
	wantVerdict(t, shared, "far", changed, "")
}

const caseCount = 20

// version is a case's render from one version of a chart. Changes to one version's default misfit another's.
func version(v, i int) []manifest.Manifest {
	return renderApp("--port=80", fmt.Sprintf("--v%d=%d", v, i))
}

func updateAll(s *Store, v int, done func()) error {
	for i := range caseCount {
		name := fmt.Sprint("case", i)
		if i == 0 {
			name = layout.Default
		}
		if _, _, err := s.Update(name, Changes, Render{Manifests: version(v, i)}); err != nil {
			return err
		}
		done()
	}
	return nil
}

// wantWhole checks that each golden stands for its case in one of the versions.
func wantWhole(t *testing.T, dir string, versions ...int) {
	t.Helper()
	for i := 1; i < caseCount; i++ {
		if !slices.ContainsFunc(versions, func(v int) bool { return verdict(t, dir, fmt.Sprint("case", i), version(v, i)) == "" }) {
			t.Errorf("case%d fits no version: %s", i, verdict(t, dir, fmt.Sprint("case", i), version(versions[0], i)))
		}
	}
}

func TestUpdatesAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "golden")
	var updates sync.WaitGroup
	for _, v := range []int{1, 2, 2, 3} {
		updates.Go(func() {
			if err := updateAll(Open(dir), v, func() {}); err != nil {
				t.Error(err)
			}
		})
	}
	updates.Wait()
	wantWhole(t, dir, 1, 2, 3)
	if files := contents(t, dir); len(files) != caseCount {
		t.Errorf("got files %q", slices.Sorted(maps.Keys(files)))
	}
}

func TestKilledUpdate(t *testing.T) {
	const dirVariable = "GOLDEN_TEST_UPDATE_FOREVER"
	if dir := os.Getenv(dirVariable); dir != "" {
		for v := 0; updateAll(Open(dir), 1+v%2, func() { fmt.Println() }) == nil; v++ {
		}
		return
	}
	clean := t.TempDir()
	if err := updateAll(Open(clean), 2, func() {}); err != nil {
		t.Fatal(err)
	}
	for _, updates := range []int{caseCount, caseCount + 1, caseCount + 9} {
		dir := t.TempDir()
		child := exec.Command(os.Args[0], "-test.run=^TestKilledUpdate$")
		child.Env = append(os.Environ(), dirVariable+"="+dir)
		progress, err := child.StdoutPipe()
		if err == nil {
			err = child.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(progress); updates > 0 && lines.Scan(); {
			updates--
		}
		_ = child.Process.Kill()
		_ = child.Wait()
		wantWhole(t, dir, 1, 2)

		save(t, dir, ".chartest-tmp-1", "half a file")
		if err := updateAll(Open(dir), 2, func() {}); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(contents(t, clean), contents(t, dir)); diff != "" {
			t.Errorf("a rerun did not finish the update: %s", diff)
		}
	}
}
