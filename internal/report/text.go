package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamltext"
	"github.com/chartest/chartest/internal/finding"
)

const (
	indent = "    "
	// The limits keep a report for people readable. JSON has everything.
	maxNames      = 3
	maxFolded     = 8
	maxBlockLines = 40
	maxLineLength = 1000
)

// A style is the parameter of a terminal's escape sequence for it.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// A page gathers lines. Whatever text goes through paint or line cannot act on a terminal or a CI runner.
type page struct {
	strings.Builder
	color bool
}

func (p *page) paint(s style, text string) string {
	if text = visible(text); !p.color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// line writes each line of text after the prefix.
func (p *page) line(prefix string, s style, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		// GitHub's runner obeys a line that starts with ::, however it is indented.
		if strings.TrimSpace(prefix) == "" && strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", `\::`, 1)
		}
		p.WriteString(strings.TrimRight(prefix+p.paint(s, line), " ") + "\n")
	}
}

// Inert returns lines of text in a form that cannot act on a terminal or a CI runner.
func Inert(text string) string {
	var p page
	p.line("", plain, text)
	return strings.TrimSuffix(p.String(), "\n")
}

// visible spells out control characters, and those that reorder or hide text.
func visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\t' || unicode.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return defuse(b.String())
}

// clip shortens a line that nobody would read to its end.
func clip(line string) string {
	if len(line) <= maxLineLength {
		return line
	}
	return strings.ToValidUTF8(line[:maxLineLength], "") + "…"
}

// defuse breaks the older form of command, which GitHub's and Azure's runners obey anywhere in a line.
func defuse(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", `##\[`), "##vso[", `##vso\[`)
}

func asText(r Report, color bool) string {
	p := &page{color: color}
	all := entries(r.Findings)
	if r.IsUpgrade && len(all) > 0 {
		p.lead(r, all)
	}
	charts := data.GroupBy(all, func(e entry) string { return e.Chart })
	for _, ofChart := range charts {
		if ofChart[0].Chart != "" && r.hasSeveralCharts() {
			p.line("", bold, "== "+ofChart[0].Chart)
		}
		for _, alike := range r.folded(ofChart) {
			p.headline(alike[0])
			p.details(alike[0], indent)
			p.others(alike[1:])
		}
	}
	p.dropped(r.Dropped)
	if commands := acceptCommands(r.Findings); commands != nil {
		p.line("", plain, "\n"+acceptIntro)
		p.line(indent, bold, strings.Join(commands, "\n"))
	}
	if len(r.Findings)+len(r.Dropped) > 0 && len(r.Summary) > 0 {
		p.WriteByte('\n')
	}
	for _, line := range r.Summary {
		p.line("", plain, line)
	}
	// The lead of a long report has scrolled out of sight.
	const screen = 50
	if r.IsUpgrade && len(all) > 0 && strings.Count(p.String(), "\n") > screen {
		p.WriteByte('\n')
		p.lead(r, all)
	}
	return p.String()
}

func (r Report) hasSeveralCharts() bool {
	charts := distinct(r.Findings, func(f finding.Finding) []string { return []string{f.Chart} })
	for _, c := range r.Cases {
		charts = append(charts, c.Chart)
	}
	return len(slices.Compact(slices.DeleteFunc(charts, func(chart string) bool { return chart == "" }))) > 1
}

const acceptIntro = "If the changes to goldens are right, accept them:"

func isAboutGolden(f finding.Finding) bool {
	return f.Check == finding.GoldenMismatch || f.Check == finding.GoldenMissing || f.Check == finding.GoldenOrphan
}

// acceptCommands are printed once, at the end, since many findings share each.
func acceptCommands(findings []finding.Finding) []string {
	return distinct(findings, func(f finding.Finding) []string {
		if f.Command == "" || !isAboutGolden(f) {
			return nil
		}
		return []string{f.Command}
	})
}

// label is the word that a finding is printed under. A difference that was asked for is nobody's error.
func label(f finding.Finding) (string, style) {
	switch {
	case f.Breaking:
		return "breaking", red
	case f.IsEffect():
		return "notice", yellow
	case f.Check == finding.ObjectChanged || f.Check == finding.StampsChanged || f.Check == finding.FileChanged:
		return "differs", yellow
	case f.Severity == finding.Error:
		return string(f.Severity), red
	}
	return string(f.Severity), yellow
}

// title is the first line of what an entry says.
func (e entry) title() string {
	f := e.Finding
	f.Message, _, _ = strings.Cut(f.Message, "\n")
	return clip(f.String())
}

func (p *page) headline(e entry) {
	word, color := label(e.Finding)
	fmt.Fprintf(p, "%s %s %s\n", p.paint(bold+";"+color, word+":"), p.paint(plain, e.title()), p.paint(faint, "["+e.Check+"]"))
}

// details writes all that the title leaves out, but for a command that accepts goldens.
func (p *page) details(e entry, prefix string) {
	if _, rest, found := strings.Cut(strings.TrimRight(e.Message, "\n"), "\n"); found {
		p.block(prefix, rest, func(string) style { return plain })
	}
	for i, place := range e.Related {
		if i == maxFolded {
			p.line(prefix, faint, fmt.Sprintf("… %d more places, which --format json has", len(e.Related)-i))
			break
		}
		p.line(prefix, plain, place.Role+" "+place.Position())
	}
	p.excerpt(e.Finding, prefix)
	p.block(prefix+"| ", withWhiteSpace(e.Diff), diffStyle)
	for _, scope := range e.scopes() {
		p.line(prefix, faint, scope)
	}
	if len(e.Values) > 0 {
		p.line(prefix, faint, "with the values:")
		p.block(prefix+"  ", yamltext.Encode(e.Values), func(string) style { return plain })
	}
	if settings := describeSettings(e.Settings); settings != "" {
		p.line(prefix, faint, "with "+settings)
	}
	if e.Hint != "" {
		p.line(prefix, plain, e.Hint)
	}
	if e.Show != "" {
		p.line(prefix, faint, "To see it: "+e.Show)
	}
	if e.Command != "" && !isAboutGolden(e.Finding) {
		p.WriteString(prefix + "$ " + p.paint(bold, e.Command) + "\n")
	}
	if e.Fix != "" {
		p.line(prefix, faint, fixIntro(e.Finding))
		p.block(prefix+"| ", shownFix(e.Finding), diffStyle)
	}
}

func diffStyle(line string) style { return map[byte]style{'-': red, '+': green}[(line + " ")[0]] }

func fixIntro(f finding.Finding) string {
	return "This edit mends it (" + strings.Join(f.Repairs, ", ") + "):"
}

// shownFix leaves out the carriage returns that the diff of a file with CRLF has.
func shownFix(f finding.Finding) string { return strings.ReplaceAll(f.Fix, "\r\n", "\n") }

// withWhiteSpace shows the tabs of changed lines as arrows, and the spaces at their ends as dots.
func withWhiteSpace(diff string) string {
	lines := strings.Split(diff, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+") {
			text := strings.TrimRight(line, " \t")
			lines[i] = strings.ReplaceAll(text+strings.ReplaceAll(line[len(text):], " ", "·"), "\t", "→")
		}
	}
	return strings.Join(lines, "\n")
}

func (p *page) block(prefix, text string, styleOf func(line string) style) {
	if text == "" {
		return
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for i, line := range lines {
		if i == maxBlockLines && len(lines) > i+1 {
			p.line(prefix, faint, fmt.Sprintf("… %d more lines, which --format json has", len(lines)-i))
			return
		}
		p.line(prefix, styleOf(line), clip(line))
	}
}

// excerpt says that its numbers count in rendered text, since they are easily taken for the template's.
func (p *page) excerpt(f finding.Finding, prefix string) {
	of := ""
	if f.Template != "" {
		of = " of " + f.Template
	}
	if len(f.Excerpt) == 0 {
		if f.RenderedLine > 0 && f.Line == 0 {
			p.line(prefix, faint, fmt.Sprintf("at line %d of the rendered output%s", f.RenderedLine, of))
		}
		return
	}
	p.line(prefix, faint, "rendered output"+of+":")
	width := len(strconv.Itoa(f.Excerpt[len(f.Excerpt)-1].Number))
	for _, line := range f.Excerpt {
		mark, s := " ", plain
		if line.Number == f.RenderedLine {
			mark, s = ">", bold
		}
		p.line(fmt.Sprintf("%s%s %*d | ", prefix, mark, width, line.Number), s, clip(line.Text))
	}
}

// scopes says in which objects and cases an entry holds.
func (e entry) scopes() []string {
	var scopes []string
	if len(e.paths) > 1 {
		scopes = append(scopes, "at "+listed("path", e.paths))
	}
	if e.objects != nil {
		scopes = append(scopes, "in "+listed("object", e.objects))
	}
	if len(e.Cases) == 1 && e.Description != "" {
		scopes = append(scopes, "in case "+e.Cases[0]+": "+strings.Join(strings.Fields(e.Description), " "))
	} else if len(e.Cases) > 0 {
		scopes = append(scopes, "in "+listed("case", e.Cases))
	}
	return scopes
}

// listed gives "case a", or "5 cases: a, b, c and 2 more".
func listed(noun string, names []string) string {
	switch {
	case len(names) == 1:
		return noun + " " + names[0]
	case len(names) <= maxNames+1:
		return fmt.Sprintf("%d %ss: %s", len(names), noun, strings.Join(names, ", "))
	}
	return fmt.Sprintf("%d %ss: %s and %d more", len(names), noun, strings.Join(names[:maxNames], ", "), len(names)-maxNames)
}

func describeSettings(s *finding.Settings) string {
	if s == nil {
		return ""
	}
	var parts []string
	add := func(name, value string) {
		if value != "" {
			parts = append(parts, name+" "+value)
		}
	}
	add("kubeVersion", s.KubeVersion)
	add("apiVersions", strings.Join(s.APIVersions, " "))
	if s.Release != nil {
		add("release name", s.Release.Name)
		add("namespace", s.Release.Namespace)
		if s.Release.Upgrade {
			add("an", "upgrade")
		}
	}
	return strings.Join(parts, ", ")
}
