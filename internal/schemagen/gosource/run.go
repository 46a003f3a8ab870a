package gosource

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/schemagen/gotype"
)

const (
	invopopPath = "github.com/invopop/jsonschema"
	// portableFolder is where package gotype seems to be, below the user's package.
	portableFolder = "schemagen_gotype"
	// languageVersion holds our files to their own Go version, whatever the user's go.mod says.
	languageVersion = "//go:build go1.22\n\n"

	describer = `package %s

import (
	schemagen_os "os"
	schemagen_reflect "reflect"
	schemagen_testing "testing"

	schemagen_gotype %q
)

func TestMain(*schemagen_testing.M) {
	data, err := schemagen_gotype.Encode(schemagen_gotype.Compiled{}.Of(schemagen_reflect.TypeFor[%s]()).Target())
	if err == nil {
		err = schemagen_os.WriteFile(%q, data, 0o600)
	}
	if err != nil {
		panic(err)
	}
}
`
	withoutKubernetes = `package gotype

import "reflect"

func builtInConstants(reflect.Type) []any { return nil }
`
	withoutInvopop = `package gotype

import "reflect"

func ownSchema(reflect.Value) ([]byte, error) { return nil, misdeclared("JSONSchema() *jsonschema.Schema") }

func extend(reflect.Value) (_, _ []byte, _ error) { return nil, nil, misdeclared("JSONSchemaExtend(*jsonschema.Schema)") }
`
)

// LoadAndRun is Load that also runs invopop's hooks, if a type has any. It then builds the package and
// runs it, and tells announce so beforehand. If that fails, each type with a hook has the cause for its problem.
func LoadAndRun(path, name string, announce func(message string)) (*gotype.Type, error) {
	l := newLoader()
	root, err := l.load(path, name)
	if err != nil {
		return nil, err
	}
	hooked := slices.DeleteFunc(root.Reachable(), func(t *gotype.Type) bool { return !t.HasHook() })
	if len(hooked) == 0 {
		return root, nil
	}
	if err = goCommandWorksIn(l.dir); err == nil {
		announce(fmt.Sprintf("running the Go code in %s, because %s (%s) has a %s method",
			l.dir, hooked[0].Name, hooked[0].Pos, hooked[0].Methods[0]))
		var compiled *gotype.Type
		if compiled, err = l.describeCompiled(name); err == nil {
			return compiled, l.annotate(compiled)
		}
	}
	for _, t := range hooked {
		t.Hooks = &gotype.Hooks{Problem: fmt.Sprintf("its %s method cannot be run: %v", t.Methods[0], err)}
	}
	return root, nil
}

func goCommandWorksIn(dir string) error {
	if !inModule(dir) {
		return errors.New("the file is in no Go module; run 'go mod init' and 'go mod tidy', or give the field a type= tag")
	}
	if _, err := exec.LookPath("go"); err != nil {
		return errors.New("no go command is on PATH")
	}
	return nil
}

// describeCompiled gets what schema.For starts from. It goes through "go test", for which a file can join any
// package, main too, and name its unexported types. An overlay keeps the user's folder as it is.
func (l *loader) describeCompiled(name string) (*gotype.Type, error) {
	listed, err := l.goCommand("list", "-deps", ".")
	if err != nil {
		return nil, err
	}
	// The package itself is listed last.
	imports := strings.Fields(listed)
	importPath := imports[len(imports)-1]

	scratch, err := os.MkdirTemp("", "schemagen")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	answer := filepath.Join(scratch, "types.json")
	files, err := portableFiles(slices.Contains(imports, invopopPath))
	if err != nil {
		return nil, err
	}
	portablePath := importPath + "/" + portableFolder
	files["schemagen_test.go"] = fmt.Sprintf(describer, l.packages[rootPath].Name(), portablePath, name, answer)
	overlay, err := l.writeOverlay(scratch, files)
	if err != nil {
		return nil, err
	}
	if _, err := l.goCommand("test", "-overlay", overlay, "-vet=off", "-count=1", "-timeout=1m", "."); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(answer)
	if err != nil {
		return nil, errors.New("the package's code ended the program early")
	}
	l.packages[importPath] = l.packages[rootPath]
	return gotype.Decode(data, func(t *gotype.Type) *gotype.Type {
		if compiled := l.builtInNamed(t); compiled != nil {
			return compiled
		}
		return t
	})
}

// builtInNamed returns the built-in type that has the package and name of t, or nil.
func (l *loader) builtInNamed(t *gotype.Type) *gotype.Type {
	if t.Name == "" {
		return nil
	}
	pkg, _ := l.Import(t.PkgPath) // Import never fails.
	if declared, ok := pkg.Scope().Lookup(t.Name).(*types.TypeName); ok && l.builtIn[declared.Type()] != nil {
		return l.compiled.Of(l.builtIn[declared.Type()])
	}
	return nil
}

func portableFiles(hasInvopop bool) (map[string]string, error) {
	files := map[string]string{filepath.Join(portableFolder, "builtin.go"): withoutKubernetes}
	entries, err := fs.ReadDir(gotype.Portable(), ".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		source, err := fs.ReadFile(gotype.Portable(), entry.Name())
		if err != nil {
			return nil, err
		}
		files[filepath.Join(portableFolder, entry.Name())] = string(source)
	}
	if !hasInvopop {
		files[filepath.Join(portableFolder, "extend.go")] = withoutInvopop
	}
	return files, nil
}

// writeOverlay makes files seem to be in the package's folder, and hides the user's own tests there.
func (l *loader) writeOverlay(scratch string, files map[string]string) (string, error) {
	dir, err := filepath.Abs(l.dir)
	if err != nil {
		return "", err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			replace[filepath.Join(dir, entry.Name())] = ""
		}
	}
	for name, source := range files {
		stored := filepath.Join(scratch, filepath.Base(name))
		if err := os.WriteFile(stored, []byte(languageVersion+source), 0o600); err != nil {
			return "", err
		}
		replace[filepath.Join(dir, name)] = stored
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(scratch, "overlay.json")
	return overlay, os.WriteFile(overlay, data, 0o600)
}

func (l *loader) goCommand(args ...string) (stdout string, err error) {
	var complaints strings.Builder
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = l.dir, &complaints
	command.Env = offline(command.Environ())
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %s", args[0], oneLine(complaints.String()+string(output)))
	}
	return string(output), nil
}

// offline returns an environment in which the go command downloads nothing.
func offline(environment []string) []string {
	return append(environment, "GOPROXY=off", "GONOPROXY=none")
}
