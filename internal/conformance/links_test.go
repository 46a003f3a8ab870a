package conformance

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	linkTarget   = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\w -]`)
)

func TestLinksOfTheManual(t *testing.T) {
	pages := []string{"README.md", "CHANGELOG.md"}
	for _, folder := range []string{"docs", "docs/reference"} {
		files, err := filepath.Glob(filepath.Join("..", "..", folder, "*.md"))
		if err != nil || len(files) == 0 {
			t.Fatalf("found no pages in %s: %v", folder, err)
		}
		for _, file := range files {
			pages = append(pages, path.Join(folder, filepath.Base(file)))
		}
	}
	inREADME := map[string]bool{"README.md": true, "CHANGELOG.md": true}
	for _, page := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(proseOf(t, page), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := os.Stat(filepath.Join("..", "..", target)); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if anchor != "" && !hasAnchor(t, target, anchor) {
				t.Errorf("%s links to %s, but that page has no such heading", page, link[1])
			}
			if page == "README.md" {
				inREADME[target] = true
			}
		}
		if !inREADME[page] {
			t.Errorf("the README has no link to %s", page)
		}
	}
}

func proseOf(t *testing.T, page string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(readPage(t, page), "")
}

// hasAnchor reports whether GitHub gives that name to one of the page's headings.
func hasAnchor(t *testing.T, page, anchor string) bool {
	t.Helper()
	for _, title := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		if strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
