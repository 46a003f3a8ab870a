package check

// crdsFolder checks the files of crds/. Helm sends them to the cluster as they are, before the release and outside it.
// So they hold no leftovers of templates, asserts do not see them, and an object that is there twice is skipped.
func (r *release) crdsFolder() {
	start := len(r.Findings)
	for i := range r.CRDsFolder {
		source := &r.CRDsFolder[i]
		if !r.readable(source) {
			continue
		}
		for _, object := range source.Objects {
			m := &member{Object: object, facts: r.checker.factsOf(object, r.KubeVersion), source: source}
			r.reportAll(m, m.faults)
			if m.identified {
				r.judgeKind(m)
			}
		}
	}
	for i := start; i < len(r.Findings); i++ {
		f := &r.Findings[i]
		f.Line, f.RenderedLine = f.RenderedLine, 0
	}
}
