package manifest

import (
	_ "crypto/sha256" // A kubelet has these digests.
	_ "crypto/sha512"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/distribution/reference"
)

func TestCheckImageAgreesWithTheKubeletsParser(t *testing.T) {
	sum := strings.Repeat("5f", 32)
	pieces := []string{"app", "app", "team", "App", "1", "localhost", "example.com", "a_b", "[::1]", ":5000", "/", "/", "/",
		":", ":", "@", ".", "_", "-", "+", " ", "@sha256:" + sum, "@sha512:" + sum + sum, "sha256:", "@md5:", sum,
		strings.Repeat("x", 129)}
	rng := rand.New(rand.NewPCG(1, 1))
	const tries = 30000
	valid := 0
	for range tries {
		image := ""
		for range 1 + rng.IntN(6) {
			image += pieces[rng.IntN(len(pieces))]
		}
		_, want := reference.ParseNormalizedNamed(image)
		if got := CheckImage(image); (got == nil) != (want == nil) {
			t.Fatalf("%q: got %v, want %v", image, got, want)
		}
		if want == nil {
			valid++
		}
	}
	if valid < tries/20 {
		t.Errorf("only %d images are valid", valid)
	}
}
