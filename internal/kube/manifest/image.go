package manifest

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// ImageTag returns what follows the colon after an image's name, with any digest. It is empty if there is no tag.
func ImageTag(image string) string {
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

// imageGrammar is that of github.com/distribution/reference, by which a kubelet parses an image. That package compiles
// its patterns at start-up, and does not say which part is wrong.
type imageGrammar struct{ registry, component, tag, digest, id *regexp.Regexp }

var grammar = sync.OnceValue(func() imageGrammar {
	const label = `[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?`
	return imageGrammar{
		registry:  regexp.MustCompile(`^(?:` + label + `(?:\.` + label + `)*|\[[a-fA-F0-9:]+\])(?::\d+)?$`),
		component: regexp.MustCompile(`^[a-z0-9]+(?:(?:\.|__?|-+)[a-z0-9]+)*$`),
		tag:       regexp.MustCompile(`^\w[\w.-]*$`),
		digest:    regexp.MustCompile(`^(?:sha256:[a-f0-9]{64}|sha384:[a-f0-9]{96}|sha512:[a-f0-9]{128})$`),
		id:        regexp.MustCompile(`^[a-f0-9]{64}$`),
	}
})

// CheckImage says why a kubelet cannot parse an image reference, or returns nil.
func CheckImage(image string) error {
	const longestTag, longestPath = 128, 255
	g := grammar()
	name, digest, hasDigest := strings.Cut(image, "@")
	last := strings.LastIndex(name, "/") + 1
	base, tag, hasTag := strings.Cut(name[last:], ":")
	parts := strings.Split(name[:last]+base, "/")
	if len(parts) > 1 && g.registry.MatchString(parts[0]) {
		// A first part that could also be a path's is a registry only if it looks like one.
		if parts[0] == "localhost" || strings.Contains(parts[0], ".") || !g.component.MatchString(parts[0]) {
			parts = parts[1:]
		}
	}
	wrong := slices.IndexFunc(parts, func(part string) bool { return !g.component.MatchString(part) })
	switch {
	case strings.ContainsFunc(image, unicode.IsSpace):
		return errors.New("it holds white space")
	case strings.Contains(image, "://"):
		return errors.New("it starts with a scheme, as a URL does")
	case base == "":
		return errors.New("its repository is empty")
	case strings.HasPrefix(image, "/"):
		return errors.New("it starts with a slash")
	case strings.Contains(name, "//"):
		return errors.New("it has two slashes in a row")
	case wrong >= 0:
		return errors.New("its repository must be lower-case letters and digits, joined by '/', '.', '_' or '-'")
	case len(strings.Join(parts, "/")) > longestPath:
		return errors.New("its repository is longer than 255 characters")
	case hasTag && tag == "":
		return errors.New("its tag is empty")
	case strings.Contains(tag, ":"):
		return errors.New("it has two tags, or a digest without its @")
	case hasTag && !g.tag.MatchString(tag), len(tag) > longestTag:
		return errors.New("its tag must be at most 128 letters, digits, '_', '.' and '-', and start with none of the last two")
	case hasDigest && !g.digest.MatchString(digest):
		return errors.New("what follows its @ must be one digest, such as sha256: and 64 hexadecimal digits")
	case g.id.MatchString(image):
		return errors.New("it is an image's ID")
	}
	return nil
}
