package report

import (
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/finding"
)

const hidden = "(hidden)"

// hideSecrets takes the data of a Secret out of a finding's diff and excerpt.
func hideSecrets(f finding.Finding) finding.Finding {
	isSecret := f.Secret || strings.HasPrefix(f.Object, "Secret/") || slices.ContainsFunc(f.Excerpt, func(l finding.ExcerptLine) bool {
		return strings.TrimSpace(l.Text) == "kind: Secret" || strings.TrimSpace(l.Text) == "stringData:"
	})
	if !isSecret {
		return f
	}
	before := f
	if f.InSecretData() || f.Path == "" {
		f.Diff = hideDiff(f.Diff, f.Path == "")
	}
	f.Excerpt = slices.Clone(f.Excerpt)
	var lines secretLines
	for i := range f.Excerpt {
		f.Excerpt[i].Text = lines.hide(f.Excerpt[i].Text)
	}
	if f.Diff != before.Diff || !slices.Equal(f.Excerpt, before.Excerpt) {
		f.Hint = strings.TrimSpace(f.Hint + " Secret data is hidden; --show-secrets shows it.")
	}
	return f
}

// hideDiff keeps the keys of a whole Secret, and only the marks of a change to its data.
func hideDiff(diff string, whole bool) string {
	var kept []string
	var lines secretLines
	for line := range strings.Lines(diff) {
		switch mark := line[:1]; {
		case whole:
			kept = append(kept, mark+lines.hide(strings.TrimSuffix(line[1:], "\n"))+"\n")
		case mark == "-" || mark == "+":
			kept = append(kept, mark+hidden+"\n")
		}
	}
	return strings.Join(slices.Compact(kept), "")
}

// secretLines reads consecutive lines of a Secret, which may start anywhere in it and need not be YAML.
// Until a top-level key shows otherwise, it takes them for data.
type secretLines struct {
	public bool
	// keyIndent is that of the keys of the data, once they are known. Deeper lines belong to a value.
	keyIndent int
	afterData bool
}

func (s *secretLines) hide(line string) string {
	content := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(content)]
	key, value, isEntry := strings.Cut(content+" ", ": ")
	switch {
	case content == "" || content == "---":
		return line
	case indent == "" && slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable"}, key):
		*s = secretLines{public: true}
		return line
	case indent == "" && (key == "data" || key == "stringData"):
		*s = secretLines{afterData: true}
	case s.public && indent != "":
		return line
	default:
		if s.public = false; s.afterData {
			s.keyIndent, s.afterData = len(indent), false
		}
		if !isEntry || indent == "" || len(indent) != s.keyIndent {
			return indent + hidden
		}
	}
	if value = strings.TrimSpace(value); strings.Trim(value, "|>+-2") == "" && len(value) <= len("|2-") {
		return line
	}
	return indent + key + ": " + hidden
}
