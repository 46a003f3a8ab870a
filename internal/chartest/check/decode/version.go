package decode

import (
	"fmt"
	"reflect"

	"github.com/chartest/chartest/internal/chartest/check/fault"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/kubehistory"
)

// absent reports a field that other versions of Kubernetes have.
func (d *decoder) absent(path data.Path, life kubehistory.Life) {
	when := "came in " + life.Introduced.String()
	if d.version.NearestKnown() >= life.Introduced {
		when = "was removed in " + life.Removed.String()
	}
	d.Faults = append(d.Faults, fault.Fault{Check: fault.UnknownField, Path: path,
		Message: fmt.Sprintf("Kubernetes %s has no field %s, which %s", d.version, fault.Quote(path[len(path)-1].Name), when),
		Hint:    "Render the field only where .Capabilities.KubeVersion has it, or set kubeVersion to that of your cluster."})
}

// former holds a field that today's struct has no place for to the shape that it had.
func (d *decoder) former(path data.Path, in any, life kubehistory.Life) {
	d.value(path, in, reflect.New(life.Shape).Elem())
	if !life.WorksIn(d.version) {
		d.dropped(path, in, life.Gate)
	}
}

// dropped reports a field behind a closed gate, unless it asks for nothing but what happens without it.
func (d *decoder) dropped(path data.Path, in any, gate kubehistory.Gate) {
	for _, leaf := range data.Leaves(in) {
		if fault.Scalar(leaf) == "" || leaf == "" || fmt.Sprint(leaf) == gate.Default {
			continue
		}
		d.Faults = append(d.Faults, fault.Fault{Check: fault.DisabledField, Path: path,
			Message: fmt.Sprintf("Kubernetes %s drops this field unless %s", d.version, gate)})
		return
	}
}
