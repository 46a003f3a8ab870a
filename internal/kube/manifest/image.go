package manifest

import "strings"

// ImageTag returns what follows the colon after an image's name, with any digest. It is empty if there is no tag.
func ImageTag(image string) string {
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}
