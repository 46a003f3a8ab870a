package kubefield_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/chartest/chartest/internal/data/jsonfield"
	"github.com/chartest/chartest/internal/kube"
	"github.com/chartest/chartest/internal/kube/kubefield"
)

func TestTableNamesRealFieldsOnce(t *testing.T) {
	exists, visited := map[string]bool{}, map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(owner reflect.Type) {
		if owner == nil || visited[owner] {
			return
		}
		visited[owner] = true
		switch owner.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(owner.Elem())
		case reflect.Struct:
			for name, field := range jsonfield.Of(owner) {
				exists[owner.Name()+"."+name], exists["*."+name] = true, true
				visit(field.Type)
			}
		}
	}
	for _, api := range kube.Served(kube.Newest) {
		visit(api.Type)
	}
	listed := map[string]bool{}
	for names := range kubefield.Table() {
		for name := range strings.FieldsSeq(names) {
			if !exists[name] {
				t.Errorf("Kubernetes has no field %s", name)
			}
			if listed[name] {
				t.Errorf("%s is in two rows", name)
			}
			listed[name] = true
		}
	}
}

func TestRowOfAStructWinsOverThatOfAName(t *testing.T) {
	if kubefield.Lookup("DeploymentSpec", "revisionHistoryLimit").Range == nil {
		t.Error("a Deployment's limit has no range")
	}
	if got := kubefield.Lookup("StatefulSetSpec", "revisionHistoryLimit").Range; got != nil {
		t.Errorf("got %v for a StatefulSet, whose limit a server does not judge", got)
	}
}
