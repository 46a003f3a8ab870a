package generated

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartest/chartest/internal/chart/packaging"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/report"
	"github.com/chartest/chartest/internal/schemagen/generate"
	"github.com/chartest/chartest/internal/schemagen/schemacheck"
)

// IsHandWritten reports whether a file holds something that generate did not write.
func IsHandWritten(text []byte) bool {
	var top struct {
		Comment string `json:"$comment"`
	}
	if json.Unmarshal(text, &top) != nil {
		// A merge conflict leaves our own schema as no JSON.
		return len(bytes.TrimSpace(text)) > 0 && !bytes.Contains(text, []byte(generate.Notice))
	}
	return top.Comment != generate.Notice
}

// keepCopy saves a schema that is about to be replaced beside it, where it is not packaged.
func (g File) keepCopy(raw []byte, result *report.Report) error {
	ext := filepath.Ext(g.Path)
	stem := strings.TrimSuffix(g.Path, ext)
	path := stem + ".old" + ext
	for n := 2; ; n++ {
		earlier, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(earlier, raw) {
			break
		} else if err != nil {
			return err
		}
		path = fmt.Sprintf("%s.old-%d%s", stem, n, ext)
	}
	notes, err := packaging.Hide("", packaging.Coming{File: path})
	if err != nil {
		return err
	}
	f := finding.Finding{Severity: finding.Warning, Check: schemacheck.ReplacedSchema, Chart: g.Chart, File: g.Name,
		Message: "replaced a schema that schemagen had not written, and kept it as " + filepath.Base(path),
		Hint:    "To see what it accepted and the new one refuses, run 'schemagen diff' on the two. Then delete the copy."}
	if g.Path != filepath.Join(g.Chart, g.Name) {
		f.File, f.Outside = g.Path, true
	}
	result.Findings, result.Summary = append(result.Findings, f), append(result.Summary, notes...)
	result.Kept = append(result.Kept, report.Kept{Path: path, Chart: g.Chart})
	return packaging.Write(path, raw)
}
