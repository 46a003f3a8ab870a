// Package cover counts which branches of a chart's templates ran, and reports on those that did not.
package cover

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chartest/chartest/internal/textfile"
)

// formatVersion is that of a stored Profile.
const formatVersion = 1

// A Profile is the coverage of one or more charts. It holds all that the reports need, so stored profiles
// can be merged and reported on without the charts.
type Profile struct {
	Version int     `json:"chartestCoverage"`
	Charts  []Chart `json:"charts"`
}

// A Chart is the coverage of one chart, with its subcharts.
type Chart struct {
	Name string `json:"name"`
	// Path is the chart as it was given.
	Path      string     `json:"path"`
	Templates []Template `json:"templates"`
	// Unset lists the values that templates read and no case sets.
	Unset []string `json:"unset"`
}

// A Template is one file.
type Template struct {
	Name     string   `json:"name"`
	Text     string   `json:"text"`
	Branches []Branch `json:"branches"`
}

// A Branch is one arm of an if, with or range.
type Branch struct {
	// Line opens the arm, and EndLine closes it.
	Line    int `json:"line"`
	EndLine int `json:"endLine"`
	// Arm is the arm as it is written, such as "if .Values.a" or "else of with .Values.b".
	Arm string `json:"arm"`
	// Guard is the condition on the values under which the arm runs, where that can be told.
	Guard string `json:"guard,omitempty"`
	// Cases counts the cases in which it ran.
	Cases int `json:"cases"`
}

// A Count is how many branches there are, and how many of them ran.
type Count struct{ Branches, Taken int }

// Percent is the share that ran. Without branches, none is missing.
func (c Count) Percent() float64 {
	if c.Branches == 0 {
		return 100
	}
	return 100 * float64(c.Taken) / float64(c.Branches)
}

// String rounds down, so that 100% means all.
func (c Count) String() string {
	return fmt.Sprintf("%.1f%% (%d of %d)", float64(int(c.Percent()*10))/10, c.Taken, c.Branches)
}

func (c Count) plus(other Count) Count {
	return Count{c.Branches + other.Branches, c.Taken + other.Taken}
}

// Count counts the template's branches.
func (t Template) Count() Count {
	count := Count{Branches: len(t.Branches)}
	for _, branch := range t.Branches {
		count.Taken += min(branch.Cases, 1)
	}
	return count
}

// Count counts the chart's branches.
func (c Chart) Count() (count Count) {
	for _, t := range c.Templates {
		count = count.plus(t.Count())
	}
	return count
}

// Count counts the branches of all charts.
func (p *Profile) Count() (count Count) {
	for _, c := range p.Charts {
		count = count.plus(c.Count())
	}
	return count
}

// Add merges a chart's coverage into p. It fails if p holds the same chart with other templates.
func (p *Profile) Add(c Chart) error {
	at := slices.IndexFunc(p.Charts, func(held Chart) bool { return held.Name == c.Name && held.Path == c.Path })
	if at < 0 {
		p.Charts = append(p.Charts, c)
		return nil
	}
	held := &p.Charts[at]
	if !slices.EqualFunc(held.Templates, c.Templates, func(a, b Template) bool {
		return a.Name == b.Name && a.Text == b.Text && len(a.Branches) == len(b.Branches)
	}) {
		return fmt.Errorf("chart %s has other templates than in the profiles before", c.Path)
	}
	for i, t := range c.Templates {
		for j, branch := range t.Branches {
			held.Templates[i].Branches[j].Cases += branch.Cases
		}
	}
	held.Unset = slices.DeleteFunc(held.Unset, func(path string) bool { return !slices.Contains(c.Unset, path) })
	return nil
}

// JSON returns the profile as it is stored.
func (p *Profile) JSON() ([]byte, error) {
	data, err := json.Marshal(Profile{Version: formatVersion, Charts: p.Charts})
	return append(data, '\n'), err
}

// Read merges stored profiles.
func Read(paths ...string) (*Profile, error) {
	const limit = 256 << 20
	merged := &Profile{}
	for _, path := range paths {
		data, err := textfile.Read(path, limit)
		if err != nil {
			return nil, err
		}
		var stored Profile
		if err := json.Unmarshal(textfile.Decode(data), &stored); err != nil || stored.Version == 0 {
			return nil, fmt.Errorf("%s: not a profile that --cover-profile wrote", path)
		}
		if stored.Version != formatVersion {
			return nil, fmt.Errorf("%s: profile format %d is newer than this chartest", path, stored.Version)
		}
		for _, c := range stored.Charts {
			if err := merged.Add(c); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return merged, nil
}
