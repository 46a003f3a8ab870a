// Package valueset lays values over one another as Helm does, and remembers where each was written.
package valueset

import (
	"slices"
	"sync"

	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/data/yamlfile"
	"github.com/chartest/chartest/internal/finding"
)

// A Set is the values that a user gives, before the chart's defaults join them. The zero Set is empty.
// Sets share their maps, so nobody may change Data.
type Set struct {
	Data    map[string]any
	sources []Source
	// untraced says that the sources do not add up to Data in the order in which Helm lays them.
	untraced bool
	// inHelm4 is set if Helm 4 may make other values of the same files and flags.
	inHelm4 func() Set
}

// A Source is one layer of a Set.
type Source struct {
	// Name is the file as findings spell it, or a flag such as "--set".
	Name string
	// Outside says that Name is not relative to the chart.
	Outside bool
	// File gives the lines and may be nil. Within it, the values start at the key path Under.
	File  *yamlfile.File
	Under []string
	Data  map[string]any
	// Line, if it is set, is that of all the values, which code has built.
	Line int
	// Flag is set for an edit by a flag.
	Flag *Flag
	// Refusal is set if the Helm that the Set is for cannot read the layer.
	Refusal error
	// Secret says that none of its values may be printed.
	Secret bool
}

// A Flag is the argument of a flag such as --set.
type Flag struct {
	Text string
	// Files holds the content of each file that Text names.
	Files map[string]string
}

// Of returns a Set of values that were not written anywhere.
func Of(data map[string]any) Set { return Set{Data: data, untraced: len(data) > 0} }

// From returns the Set of one source.
func From(source Source) Set { return Set{Data: source.Data, sources: []Source{source}} }

// FromFile returns the Set of a whole file that is not in the chart.
func FromFile(file *yamlfile.File) Set {
	of := func(f *yamlfile.File) Set {
		return From(Source{Name: f.Name, Outside: true, File: f, Data: f.Data, Refusal: f.Refusal})
	}
	set := of(file)
	if yamlfile.MayDifferInHelm4(file.Raw) {
		set.inHelm4 = sync.OnceValue(func() Set { return of(file.InHelm4(file.Raw)) })
	}
	return set
}

// InHelm4 returns the values that Helm 4 makes of the same files and flags. Any other Set is Helm 3's.
func (s Set) InHelm4() Set {
	if s.inHelm4 == nil {
		return s
	}
	return s.inHelm4()
}

// Or returns s, whose values in Helm 4 are those of another Set.
func (s Set) Or(inHelm4 Set) Set {
	s.inHelm4 = func() Set { return inHelm4 }
	return s
}

// Refusal returns why Helm cannot read one of the layers, or nil.
func (s Set) Refusal() error {
	for _, source := range s.sources {
		if source.Refusal != nil {
			return source.Refusal
		}
	}
	return nil
}

// With returns s with over laid on top, as a later -f is: maps merge, and all else replaces.
func (s Set) With(over Set) Set {
	// Helm lays every flag over every file.
	overFlags := len(over.sources) > 0 && slices.ContainsFunc(s.sources, func(source Source) bool { return source.Flag != nil })
	both := Set{Data: data.Merge(s.Data, over.Data), sources: slices.Concat(s.sources, over.sources),
		untraced: s.untraced || over.untraced || overFlags}
	if s.inHelm4 != nil || over.inHelm4 != nil {
		both.inHelm4 = sync.OnceValue(func() Set { return s.InHelm4().With(over.InHelm4()) })
	}
	return both
}

// Edited returns s with its values replaced by data, the result of an edit such as --set, for either Helm.
func (s Set) Edited(data map[string]any, edit Source) Set {
	return Set{Data: data, sources: append(slices.Clip(s.sources), edit), untraced: s.untraced || edit.Flag == nil}
}

// Layers returns the files and flags from which Helm would make Data, in its order. Where the sources are not
// those, it returns Data as one layer.
func (s Set) Layers() []Source {
	if s.untraced {
		return []Source{{Name: "the values", Data: s.Data}}
	}
	return s.sources
}

// WithSecret returns s with the sources of some names marked as Secret.
func (s Set) WithSecret(isSecret func(name string) bool) Set {
	marked := s
	marked.sources = slices.Clone(s.sources)
	for i, source := range s.sources {
		marked.sources[i].Secret = source.Secret || isSecret(source.Name)
	}
	if s.inHelm4 != nil {
		marked.inHelm4 = sync.OnceValue(func() Set { return s.inHelm4().WithSecret(isSecret) })
	}
	return marked
}

// Secrets returns the values of each source that is Secret.
func (s Set) Secrets() (secrets []map[string]any) {
	for _, source := range s.sources {
		if source.Secret {
			secrets = append(secrets, source.Data)
		}
	}
	return secrets
}

// ReplacingSecrets returns s with each leaf of its Secret sources replaced. It must be made of files alone.
func (s Set) ReplacingSecrets(replace func(leaf any) any) Set {
	if len(s.Secrets()) == 0 {
		return s
	}
	var replaced Set
	for _, source := range s.sources {
		if source.Secret {
			values := data.MapLeaves(nil, source.Data, func(_ data.Path, leaf any) any { return replace(leaf) })
			source = Source{Name: source.Name, Outside: source.Outside, Data: values.(map[string]any)}
		}
		replaced = replaced.With(From(source))
	}
	return replaced
}

// Locate returns the topmost source that sets path, in which list indexes are decimal, and the line in it.
func (s Set) Locate(path []string) (source Source, line int, found bool) {
	// A source may set a path within a list that a later one has replaced.
	if _, isSet := data.Get(s.Data, path...); !isSet {
		return Source{}, 0, false
	}
	for _, source := range slices.Backward(s.sources) {
		if _, ok := data.Get(source.Data, path...); !ok {
			continue
		}
		if line = source.Line; line == 0 && source.File != nil {
			line, _ = source.File.Line(slices.Concat(source.Under, path))
		}
		return source, line, true
	}
	return Source{}, 0, false
}

// Shares reports whether a file that sets path may use its value elsewhere, by way of an anchor.
func (s Set) Shares(path []string) bool {
	return slices.ContainsFunc(s.sources, func(source Source) bool {
		_, sets := data.Get(source.Data, path...)
		return sets && source.File != nil && source.File.Shares(slices.Concat(source.Under, path))
	})
}

// Pitfalls returns an error for each place where the Set's files lose data, and a warning where they may.
// AsHelm3 says that the files are known to be read as Helm 3 reads them.
func (s Set) Pitfalls(asHelm3 bool) []finding.Finding {
	var found []finding.Finding
	for _, source := range s.sources {
		if source.File == nil {
			continue
		}
		for _, p := range source.File.Pitfalls {
			severity := finding.Warning
			if lostHere := asHelm3 && p.LossyInHelm3; p.Lossy || lostHere {
				severity = finding.Error
			}
			found = append(found, finding.Finding{Severity: severity, Check: finding.ValuesFile,
				File: source.Name, Outside: source.Outside, Line: p.Line, Message: p.Message, Hint: p.Hint})
		}
	}
	return found
}
