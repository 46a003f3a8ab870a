package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/chartest/chartest/internal/report"
)

// addToSummary appends a report to the summary of a GitHub job's step, since GitHub shows only ten annotations of
// each severity. It adds nothing that would make GitHub drop what is there.
func addToSummary(path, title string, r report.Report, opts report.Options) (err error) {
	var text strings.Builder
	text.WriteString("## " + title + "\n\n")
	opts.Format = report.Markdown
	if err := report.Write(&text, r, opts); err != nil {
		return err
	}
	text.WriteString("\n")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	for _, addition := range []string{text.String(), "The report of " + title + " is left out for length.\n\n"} {
		if info.Size()+int64(len(addition)) < report.MaxStepSummary {
			_, err = file.WriteString(addition)
			break
		}
	}
	return err
}
