package mend

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// This file has the repairs of what actions compute.

var (
	aRootField  = pattern(`(^|[\s(|])\.(Values|Release|Chart|Capabilities|Files|Template|Subcharts)\b`)
	aPassedDot  = pattern(`(\b(?:include|template|tpl)\s+(?:"[^"]*"|\([^|]*\)|[$.][\w.]*)\s+)\.($|[\s)|])`)
	noArgument  = pattern(`^(toYaml|toJson)(\s*\||$)`)
	aPrintedDot = pattern(`^((?:toYaml|toJson)\s+)?\.(\s*\||$)`)
	aString     = pattern(`"[^"\\]+"`)
	// aScalar is a key or a dash, and the value after it.
	aScalar = pattern(`^( *(?:- +)?[^\s"'#][^#]*?: +| *- +)([^\s"'\[|>].*?)\s*$`)
	// aNilRead is how text/template names the chain that it could not follow, and the step at which it stopped.
	aNilRead = pattern(`<([$.][\w.]*?)(?:\.\.\.)?>: nil pointer evaluating [^.]*\.(\w+)`)
)

// recode rewrites the code of each action on a line.
func (l line) recode(rewrite func(code string) string) string {
	for _, a := range slices.Backward(l.actions) {
		l.text = l.withCode(a, rewrite(a.code))
	}
	return l.text
}

func rootScope(s site) []edit {
	moved := s.line().arm
	for moved != nil && moved.keyword != "with" && moved.keyword != "range" {
		moved = moved.parent
	}
	if moved == nil {
		return nil
	}
	// Whoever forgot on one line that the dot has moved forgot it in the whole arm, also where this render did not go.
	rooted := func(code string) string { return aRootField().ReplaceAllString(code, "$1$$.$2") }
	whole := edit{lines: map[int]string{s.at: s.line().recode(rooted)}}
	for at := moved.open + 1; at < moved.close; at++ {
		whole.lines[at] = s.lines[at].recode(rooted)
	}
	passed := s.line().recode(func(code string) string { return aPassedDot().ReplaceAllString(rooted(code), "$1$$$2") })
	if whole.lines[s.at] == s.line().text {
		return []edit{s.replace(passed)}
	}
	return []edit{whole, s.replace(passed)}
}

func missingArgument(s site) []edit {
	return []edit{s.replace(s.line().recode(func(code string) string {
		return noArgument().ReplaceAllString(code, "$1 .$2")
	}))}
}

func wrongDot(s site) []edit {
	a := s.line().arm
	if a == nil || a.keyword != "if" || aValue().FindString(a.pipeline) != a.pipeline {
		return nil
	}
	value := strings.ReplaceAll(a.pipeline, "$", "$$")
	return []edit{s.replace(s.line().recode(func(code string) string {
		return aPrintedDot().ReplaceAllString(code, "${1}"+value+"$2")
	}))}
}

func includeName(s site) (edits []edit) {
	for _, quoted := range aString().FindAllString(s.line().text, -1) {
		missing := strings.Trim(quoted, `"`)
		if !strings.Contains(s.fault.Message, missing+`"`) || slices.Contains(s.names(), missing) {
			continue
		}
		// A helper's name starts with that of its chart, and a file's with its folders.
		_, ending, _ := strings.Cut(missing, ".")
		if ending = "." + ending; strings.HasPrefix(missing, "/") {
			ending = "/" + path.Base(missing)
		}
		fits := slices.DeleteFunc(slices.Clone(s.names()), func(name string) bool { return !strings.HasSuffix(name, ending) })
		// Of several files, the one beside the template is meant.
		if beside := strings.TrimPrefix(path.Dir(s.file), "templates") + ending; slices.Contains(fits, beside) {
			fits = []string{beside}
		}
		if len(fits) == 1 {
			edits = append(edits, s.replace(strings.Replace(s.line().text, quoted, strconv.Quote(fits[0]), 1)))
		}
	}
	return edits
}

func nilGuard(s site) (edits []edit) {
	m := aNilRead().FindStringSubmatch(s.fault.Message)
	if m == nil {
		return nil
	}
	l := s.line()
	for _, a := range l.actions {
		for _, chain := range aValue().FindAllString(a.code, -1) {
			cut := strings.LastIndex(chain+".", "."+m[2]+".")
			if cut <= 0 || !strings.HasPrefix(chain, m[1]) {
				continue
			}
			block, steps := chain[:cut], strings.Split(chain[cut+1:], ".")
			// The root's own fields are never missing: the dot has moved, and a guard would only hide that.
			if aRootField().FindString(block) == block {
				continue
			}
			if aKeyword().MatchString(a.code) || strings.Contains(a.code, "default ") {
				safe := strings.Repeat("(", len(steps)) + block + ")." + strings.Join(steps, ").")
				edits = append(edits, s.replace(l.withCode(a, strings.ReplaceAll(a.code, chain, safe))))
			} else if a.prints() {
				// Only a schema can say that the field may be left out.
				e := s.guarded(block)
				e.guess = true
				edits = append(edits, e)
			}
		}
	}
	return edits
}

func (s site) guarded(condition string) edit {
	indent := spaces(s.line().indent())
	return s.replace(indent+"{{- if "+condition+" }}", s.line().text, indent+"{{- end }}")
}

func emptyGuard(s site) []edit {
	a, isBlock := s.line().block()
	pipeline, _, _ := a.indented()
	value := aValue().FindString(pipeline)
	isPlain := pipeline == "toYaml "+value || pipeline == value+" | toYaml"
	if !isBlock || !isPlain {
		return nil
	}
	return []edit{s.guarded(value)}
}

func quote(s site) []edit {
	l := s.line()
	m := aScalar().FindStringSubmatch(l.text)
	if m == nil || s.distance > 1 {
		return nil
	}
	inValue := slices.DeleteFunc(slices.Clone(l.actions), func(a action) bool { return a.start < len(m[1]) })
	isUnfit := func(a action) bool {
		_, function, _ := a.indented()
		isEncoded := strings.Contains(a.code, "toYaml") || strings.Contains(a.code, "toJson")
		return !a.prints() || function != "" || isEncoded || strings.HasSuffix(a.code, "quote")
	}
	if len(inValue) == 0 || slices.ContainsFunc(inValue, isUnfit) {
		return nil
	}
	if a := inValue[0]; l.text[a.start:a.end] == m[2] && !strings.HasPrefix(a.code, "template ") {
		return []edit{s.replace(l.withCode(a, a.code+" | quote"))}
	}
	if strings.Contains(m[2], " #") {
		return nil
	}
	return []edit{s.replace(m[1] + `"` + m[2] + `"`)}
}
