package importer

import "testing"

func TestExported(t *testing.T) {
	for key, want := range map[string]string{
		"replicaCount": "ReplicaCount", "tlsCACert": "TLSCACert", "externalIPs": "ExternalIPs", "crds": "CRDs", "apiUrl": "APIURL",
		"https": "HTTPS", "kube-state-metrics": "KubeStateMetrics", "max_open_files": "MaxOpenFiles", "GOMAXPROCS": "Gomaxprocs",
		"grafana.ini": "GrafanaIni", "s3": "S3", "404": "X404", "größe": "Größe", "名前": "X名前", "$": "X",
	} {
		if got := exported(key); got != want {
			t.Errorf("exported(%q) = %q, want %q", key, got, want)
		}
	}
}

func TestSingular(t *testing.T) {
	for key, want := range map[string]string{
		"hosts": "host", "matches": "match", "caches": "cache", "policies": "policy", "cookies": "cookie", "ingresses": "ingress",
		"hostAliases": "hostAlias", "extraCRDs": "extraCRD", "tls": "tlsEntry", "redis": "redisEntry", "env": "envEntry",
	} {
		if got := singular(key); got != want {
			t.Errorf("singular(%q) = %q, want %q", key, got, want)
		}
	}
}
