package conformance

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileTitle = regexp.MustCompile(`\A(?:#|//) ([\w./-]+\.\w+)\n`)
	// A command goes on to the end of its here-document, or over lines that end in a backslash.
	promptedCommand = regexp.MustCompile(`(?m)^\$ (.*<<'EOF'\n(?s:.*?)^EOF|(?:.*\\\n)*.*)\n`)
	failureLine     = regexp.MustCompile(`(?m)^(error: |breaking: |Error: |FAIL)`)
)

// follow does what a reader of the page does, from top to bottom. The page is named from the top of the checkout.
//
//   - Each command after "$ " in a console block is run. A `cd` lasts for the rest of the page, and a command that
//     names fixtures/ runs in the checkout.
//   - It must print just the lines that stand under it. There "..." stands for any text or, alone on its line, for any
//     lines. With nothing under it, a command may print anything.
//   - Its status must be 1 if one of those lines starts with "error: ", "breaking: ", "Error: " or "FAIL", and otherwise 0.
//   - Any other block whose first line is a comment with only a file's path is saved as that file.
func (s terminal) follow(page string) {
	s.t.Helper()
	s = s.with("GINKGO_NO_COLOR=1", "LAST_FOLDER="+filepath.Join(s.t.TempDir(), "folder"),
		"GIT_AUTHOR_NAME=reader", "GIT_AUTHOR_EMAIL=reader@example.com",
		"GIT_COMMITTER_NAME=reader", "GIT_COMMITTER_EMAIL=reader@example.com")
	s.run(`pwd > "$LAST_FOLDER"`)
	const resume = `helm() { helm-3.19 "$@"; }; cd "$(cat "$LAST_FOLDER")"; trap 'pwd > "$LAST_FOLDER"' EXIT; `
	compared := 0
	for _, block := range codeBlock.FindAllStringSubmatch(readPage(s.t, page), -1) {
		language, text := block[1], block[2]
		if title := fileTitle.FindStringSubmatch(text); title != nil && language != "console" {
			s.with("NAME="+title[1], "TEXT="+text).run(resume + `mkdir -p "$(dirname "$NAME")"; printf %s "$TEXT" > "$NAME"`)
		}
		if language != "console" {
			continue
		}
		shown := promptedCommand.Split(text, -1)[1:]
		for i, command := range promptedCommand.FindAllStringSubmatch(text, -1) {
			script := command[1]
			if strings.Contains(script, "fixtures/") {
				script = `(cd "$CHECKOUT"; ` + script + "\n)"
			}
			output, status := s.try(resume + script)
			wantStatus := 0
			if failureLine.MatchString(shown[i]) {
				wantStatus = 1
			}
			if status != wantStatus || !looksLike(output, shown[i]) {
				s.t.Fatalf("%s: $ %s\ngot status %d and:\n%s\nwant status %d and:\n%s",
					page, command[1], status, output, wantStatus, shown[i])
			}
			compared += len(shown[i])
		}
	}
	if compared == 0 {
		s.t.Errorf("%s shows no output to compare with", page)
	}
}

// looksLike reports whether a command's output is what the manual shows, apart from blank lines and blanks at line ends.
func looksLike(output, shown string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(withoutBlanks(shown)) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`))
		}
	}
	return pattern.Len() == 0 || regexp.MustCompile(`\A`+pattern.String()+`\z`).MatchString(withoutBlanks(output))
}

func withoutBlanks(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", page))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestLooksLike(t *testing.T) {
	const output = "Wrote a.yaml\n\nWrote b.yaml \nok in 0.3s\n"
	for shown, want := range map[string]bool{
		"": true,
		"Wrote a.yaml\nWrote b.yaml\nok in 0.3s\n": true,
		"...\nok in ...s\n":                        true,
		"Wrote a.yaml\n...\nWrote b.yaml\n...\n":   true,
		"Wrote a.yaml\nok in 0.3s\n":               false,
		"Wrote a.yaml\n":                           false,
		"Wrote ...\n":                              false,
		"...\nWrote b.yaml\nWrote a.yaml\n...\n":   false,
		"...\nok in 0.3\n":                         false,
		"...\nok in 0..s\n":                        false,
	} {
		if got := looksLike(output, shown); got != want {
			t.Errorf("looksLike(%q, %q) = %v, want %v", output, shown, got, want)
		}
	}
}
