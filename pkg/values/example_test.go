package values_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"

	"github.com/chartest/chartest/pkg/values"
)

func ExampleApplicationChart() {
	data, err := json.Marshal(values.ApplicationChart{Application: values.Application{
		Name:        "orders",
		Autoscaling: values.Autoscaling{Enabled: new(true), Bounds: values.Bounds{MaxReplicas: 10}},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(data))
	// Output: {"application":{"name":"orders","autoscaling":{"enabled":true,"maxReplicas":10}}}
}

func ExampleEither() {
	var hosts []values.Either[string, []string]
	if err := json.Unmarshal([]byte(`["a", ["b", "c"], null]`), &hosts); err != nil {
		log.Fatal(err)
	}
	data, err := json.Marshal(hosts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(*hosts[0].First, *hosts[1].Second, string(data))
	// Output: a [b c] ["a",["b","c"],null]
}

func ExampleSource() {
	fmt.Println(fs.Glob(values.Source(), "*.go"))
	// Output: [application.go autoscaling.go either.go keda.go metrics.go scalers.go values.go workloads.go] <nil>
}

func ExampleMetadata() {
	trigger := values.Trigger{Type: "redis", Metadata: values.Metadata(values.RedisMetadata{
		Address: "redis:6379", ListName: "mail", ListLength: "20",
	})}
	fmt.Println(trigger.Metadata)
	// Output: map[address:redis:6379 listLength:20 listName:mail]
}
