package suggest

import "testing"

func TestNearest(t *testing.T) {
	candidates := []string{"maxReplicas", "minReplicas", "port", "id", "image"}
	for word, want := range map[string]string{
		"maxReplica": "maxReplicas", "MAXREPLICAS": "maxReplicas", "mxnReplicas": "minReplicas", "prot": "port",
		"ports": "port", "x": "", "replicaCount": "", "host": "", "name": "",
	} {
		if got := Nearest(word, candidates); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
