package usage

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/chartest/chartest/internal/data"
)

// context returns the dot that Helm gives a chart's templates.
func (s *scope) context(file string) *dict {
	subcharts := &dict{fields: map[string]term{}}
	for _, sub := range s.subcharts {
		subcharts.fields[sub.name] = sub.context(file)
	}
	fields := map[string]term{
		"Values":    ref{value: s.values},
		"Subcharts": subcharts,
		"Template": &dict{fields: map[string]term{
			"Name":     literal{file},
			"BasePath": literal{s.helmPath + "/templates"},
		}},
	}
	for _, name := range []string{"Release", "Chart", "Capabilities", "Files"} {
		fields[name] = builtin{name, s}
	}
	return &dict{fields: fields}
}

func (b builtin) field(name string) term {
	b.name += "." + name
	if b.name == "Chart.Name" {
		return literal{b.chart.name}
	}
	return b
}

// method calls a method of one of Helm's objects.
func (e *evaluator) method(receiver term, args []term) term {
	b, ok := receiver.(builtin)
	if !ok {
		return e.lose(append(args, receiver)...)
	}
	switch b.name {
	case "Capabilities.APIVersions.Has":
		e.lose(args...)
		return test{hasAPI(args[0])}
	case "Files.Get", "Files.GetBytes", "Files.Glob", "Files.Lines":
		e.lose(args...)
		return opaque{files: &fileSet{b.chart, patternOf(args[0])}}
	}
	return e.lose(args...)
}

// patternOf returns a name with "*" for each part that is computed.
func patternOf(t term) string {
	if name, ok := stringOf(t); ok {
		return name
	}
	whole, _ := t.(text)
	pattern := ""
	for _, p := range whole {
		if known, ok := p.(verbatim); ok {
			pattern += string(known)
		} else {
			pattern += "*"
		}
	}
	return cmp.Or(pattern, "*")
}

// mayMatch reports whether a name could fit a pattern, judging by its fixed start and end.
func mayMatch(pattern, name string) bool {
	first, last := strings.IndexAny(pattern, "*?[{"), strings.LastIndexAny(pattern, "*?]}")
	if first < 0 || last < 0 {
		return path.Clean(pattern) == name
	}
	return strings.HasPrefix(name, pattern[:first]) && strings.HasSuffix(name, pattern[last+1:])
}

// includeAny runs every template that a computed name may stand for.
func (e *evaluator) includeAny(name, dot term) term {
	pattern := patternOf(name)
	e.lose(name)
	if strings.Trim(pattern, "*") == "" {
		return e.lose(dot)
	}
	var arms fork
	for _, candidate := range slices.Sorted(maps.Keys(e.defined)) {
		if mayMatch(pattern, candidate) && !slices.Contains(e.running, e.defined[candidate]) {
			when := &Cond{Op: Opaque, Inputs: inputs(name)}
			e.under(when, func() { arms = append(arms, arm{when, e.include(candidate, dot)}) })
		}
	}
	return text{arms}
}

// tpl runs the templates that a string is known to hold: its own text, the
// defaults of its values, or the chart's files. What users will put in a value
// cannot be known, and is left out.
func (e *evaluator) tpl(source, dot term) term {
	e.mark(source, Use{How: Converted, Func: "tpl", Wants: data.String})
	if constant, ok := stringOf(source); ok {
		return e.runInline(constant, dot)
	}
	// A value that is handed to a user's template is there to be read by it.
	visit([]term{dot}, func(t term) {
		if r, ok := t.(ref); ok && r.value.Parent != nil && !r.value.Subchart {
			e.record(r.value, Use{How: Lost, Func: "tpl"})
		}
	})
	visit([]term{source}, func(t term) {
		switch t := t.(type) {
		case ref:
			e.record(t.value, Use{How: Templated, Func: "tpl"})
			e.runDefaults(t.value.defaults(), dot)
		case opaque:
			for _, v := range t.inputs {
				e.runDefaults(v.defaults(), dot)
			}
			e.runFiles(t.files, dot)
		}
	})
	return e.apply(source, func(t term) term {
		if r, ok := t.(ref); ok {
			return r.through("tpl")
		}
		if _, ok := t.(text); ok {
			return transform("tpl", nil, t)
		}
		return t
	})
}

// runDefaults runs each string within a default that holds a template.
func (e *evaluator) runDefaults(value any, dot term) {
	if source, ok := value.(string); ok && strings.Contains(source, "{{") {
		outer := e.inValue
		e.inValue = true
		e.discard(e.runInline(source, dot))
		e.inValue = outer
	}
	for _, member := range data.Children(value) {
		e.runDefaults(member, dot)
	}
}

// runInline runs a template that has no file; its uses are placed at the call.
func (e *evaluator) runInline(source string, dot term) text {
	if slices.ContainsFunc(e.running, func(d *definition) bool { return d.inline && d.source == source }) {
		return nil
	}
	d, err := parseTemplate("tpl", "", source, map[string]*definition{})
	if err != nil || d == nil {
		return nil
	}
	d.inline, d.call = true, e.at
	return e.run(d, dot)
}

func (e *evaluator) runFiles(files *fileSet, dot term) {
	if files == nil {
		return
	}
	chart := files.chart.chart
	for _, file := range chart.Files() {
		name := chart.Prefix + file.Name
		if !mayMatch(files.pattern, file.Name) || strings.HasPrefix(file.Name, "templates/") || strings.HasPrefix(file.Name, "charts/") ||
			!bytes.Contains(file.Data, []byte("{{")) || slices.ContainsFunc(e.running, func(d *definition) bool { return d.file == name }) {
			continue
		}
		if d, err := parseTemplate(name, name, string(file.Data), map[string]*definition{}); err == nil && d != nil {
			d.inline = true
			e.discard(e.run(d, dot))
		}
	}
}

// discard notes that the values in a text are printed, though it is not known where.
func (e *evaluator) discard(t text) {
	t.eachSlot(func(s slot) { e.printed(s, s.term, nil) })
}
