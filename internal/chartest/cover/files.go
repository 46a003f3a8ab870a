package cover

import "github.com/chartest/chartest/internal/chart/packaging"

// Files names the files to write coverage to. An empty name asks for none.
type Files struct{ HTML, Cobertura, Profile string }

// Write writes the files, and returns their paths.
func (p *Profile) Write(files Files) (written []string, err error) {
	for _, file := range []struct {
		path    string
		content func() ([]byte, error)
	}{{files.HTML, p.HTML}, {files.Cobertura, p.Cobertura}, {files.Profile, p.JSON}} {
		if file.path == "" {
			continue
		}
		data, err := file.content()
		if err == nil {
			err = packaging.Write(file.path, data)
		}
		if err != nil {
			return written, err
		}
		written = append(written, file.path)
	}
	return written, nil
}
