package report

import (
	"reflect"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/finding"
	"github.com/chartest/chartest/internal/finding/secret"
	"github.com/chartest/chartest/internal/report/shell"
)

const hidden = secret.Hidden

// WithoutSecrets returns findings as a report prints them, for a caller that hands them on.
func WithoutSecrets(findings []finding.Finding) []finding.Finding {
	return Report{Findings: findings}.withoutSecrets(nil).Findings
}

// withoutSecrets is the one place where secrets are hidden. Checks and verdicts see the true text.
func (r Report) withoutSecrets(arguments []string) Report {
	var secrets secret.Set
	asked := map[secret.Source]bool{}
	for _, f := range slices.Concat(r.Findings, r.Dropped) {
		for _, source := range f.Secrets {
			if !asked[source] {
				asked[source] = true
				source.AddTo(&secrets)
			}
		}
	}
	var pairs []string
	for _, ref := range arguments {
		if shown := secret.Address(ref); shown != ref {
			// A command has the address in quotes, which the brackets that hide it need too.
			pairs = append(pairs, shell.Join(ref), shell.Join(shown), ref, shown)
		}
	}
	addresses := strings.NewReplacer(pairs...)

	r.Findings, r.Summary = slices.Clone(r.Findings), slices.Clone(r.Summary)
	for i, f := range r.Findings {
		r.Findings[i] = hideIn(f, &secrets, addresses)
	}
	r.Dropped = slices.Clone(r.Dropped)
	for i, f := range r.Dropped {
		r.Dropped[i] = hideIn(f, &secrets, addresses)
	}
	for i, line := range r.Summary {
		r.Summary[i] = addresses.Replace(line)
	}
	return r
}

// hideIn hides secrets in all of a finding but the names of its files and cases, which come from no value.
func hideIn(f finding.Finding, secrets *secret.Set, addresses *strings.Replacer) finding.Finding {
	before := f
	f = hideData(f)
	f.Excerpt = slices.Clone(f.Excerpt)
	texts := []*string{&f.Message, &f.Hint, &f.Diff, &f.Fix}
	for i := range f.Excerpt {
		texts = append(texts, &f.Excerpt[i].Text)
	}
	for _, text := range texts {
		*text = secrets.Hide(addresses.Replace(*text), func(path data.Path) bool { return isAbout(before, path) })
	}
	f.Object.Kind, f.Object.Name = secrets.Hide(f.Object.Kind, nil), secrets.Hide(f.Object.Name, nil)
	f.Object.Apart = secrets.Hide(f.Object.Apart, nil)
	f.Path = slices.Clone(f.Path)
	for i, step := range f.Path {
		f.Path[i].Name = secrets.Hide(step.Name, nil)
	}
	if f.Check == finding.YAMLSyntax || f.Check == finding.TemplateError {
		f.Message = secrets.HidePieces(f.Message)
	}
	f.Values = secrets.Replace(f.Values, func(any) any { return hidden })
	f.Show = addresses.Replace(f.Show)
	if f.Command = addresses.Replace(f.Command); !isAboutGolden(f) {
		f.Command = secrets.HideInCommand(f.Command)
	}
	if !reflect.DeepEqual(f, before) {
		f.Hint = strings.TrimSpace(f.Hint + " Secret data is hidden; --show-secrets shows it.")
	}
	return f
}

// isAbout reports whether a finding tells of a place in the values.
func isAbout(f finding.Finding, path data.Path) bool {
	own := f.Path
	// A subchart has a copy of the globals.
	if at := slices.Index(own, data.Step{Name: "global"}); at > 0 && path[0] == own[at] {
		own = own[at:]
	}
	if f.Object.IsZero() && len(own) > 0 && path.HasPrefix(own) {
		return true
	}
	// Helm's own messages do not quote a key.
	for _, text := range []string{path.String(), strings.Join(path.Names(), ".")} {
		for _, mention := range []string{": " + text + ": ", ".Values." + text + ")", ".Values." + text + ">"} {
			if strings.Contains(f.Message, mention) {
				return true
			}
		}
	}
	return false
}

// hideData takes the data of a Secret out of a finding's diff and excerpt, however short or common it is.
func hideData(f finding.Finding) finding.Finding {
	isSecret := f.Secret || f.Object.Kind == "Secret" || slices.ContainsFunc(f.Excerpt, func(l finding.ExcerptLine) bool {
		return strings.TrimSpace(l.Text) == "kind: Secret" || strings.TrimSpace(l.Text) == "stringData:"
	})
	if !isSecret {
		return f
	}
	if f.InSecretData() || len(f.Path) == 0 {
		f.Diff = hideDiff(f.Diff, len(f.Path) == 0)
	}
	f.Excerpt = slices.Clone(f.Excerpt)
	var lines secretLines
	for i := range f.Excerpt {
		f.Excerpt[i].Text = lines.hide(f.Excerpt[i].Text)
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
