package cover

import (
	"encoding/xml"
	"fmt"
	"path"
	"path/filepath"

	"github.com/chartest/chartest/internal/data"
)

type rates struct {
	LineRate   string `xml:"line-rate,attr"`
	BranchRate string `xml:"branch-rate,attr"`
	Complexity int    `xml:"complexity,attr"`
}

type coberturaReport struct {
	XMLName xml.Name `xml:"coverage"`
	rates
	LinesCovered    int                `xml:"lines-covered,attr"`
	LinesValid      int                `xml:"lines-valid,attr"`
	BranchesCovered int                `xml:"branches-covered,attr"`
	BranchesValid   int                `xml:"branches-valid,attr"`
	Version         string             `xml:"version,attr"`
	Timestamp       int                `xml:"timestamp,attr"`
	Source          string             `xml:"sources>source"`
	Packages        []coberturaPackage `xml:"packages>package"`
}

type coberturaPackage struct {
	Name string `xml:"name,attr"`
	rates
	Classes []coberturaClass `xml:"classes>class"`
}

type coberturaClass struct {
	Name     string `xml:"name,attr"`
	Filename string `xml:"filename,attr"`
	rates
	Methods struct{}        `xml:"methods"`
	Lines   []coberturaLine `xml:"lines>line"`
}

type coberturaLine struct {
	Number     int    `xml:"number,attr"`
	Hits       int    `xml:"hits,attr"`
	Branch     bool   `xml:"branch,attr"`
	Conditions string `xml:"condition-coverage,attr"`
}

// Cobertura returns the report that CI services read. Its lines are those on which branches start,
// and its file names are relative to where chartest ran.
func (p *Profile) Cobertura() ([]byte, error) {
	report := coberturaReport{Source: ".", Version: "chartest"}
	var allLines Count
	for _, c := range p.Charts {
		pkg := coberturaPackage{Name: c.Name}
		var chartLines Count
		for _, t := range c.Templates {
			class := coberturaClass{Name: t.Name, Filename: path.Join(filepath.ToSlash(c.Path), t.Name)}
			var lines Count
			for _, onLine := range data.GroupBy(t.Branches, func(b Branch) int { return b.Line }) {
				count, hits := Template{Branches: onLine}.Count(), 0
				for _, branch := range onLine {
					hits += branch.Cases
				}
				class.Lines = append(class.Lines, coberturaLine{Number: onLine[0].Line, Hits: hits, Branch: true,
					Conditions: fmt.Sprintf("%d%% (%d/%d)", int(count.Percent()), count.Taken, count.Branches)})
				lines = lines.plus(Count{1, min(hits, 1)})
			}
			class.rates, chartLines = ratesOf(lines, t.Count()), chartLines.plus(lines)
			pkg.Classes = append(pkg.Classes, class)
		}
		pkg.rates, allLines = ratesOf(chartLines, c.Count()), allLines.plus(chartLines)
		report.Packages = append(report.Packages, pkg)
	}
	branches := p.Count()
	report.rates = ratesOf(allLines, branches)
	report.LinesCovered, report.LinesValid = allLines.Taken, allLines.Branches
	report.BranchesCovered, report.BranchesValid = branches.Taken, branches.Branches
	text, err := xml.MarshalIndent(report, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n'), err
}

func ratesOf(lines, branches Count) rates {
	return rates{LineRate: fmt.Sprintf("%.4f", lines.Percent()/100), BranchRate: fmt.Sprintf("%.4f", branches.Percent()/100)}
}
