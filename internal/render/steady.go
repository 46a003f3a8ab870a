package render

import (
	"context"
	"fmt"
	"strings"

	"github.com/chartest/chartest/internal/chart/valueset"
	"github.com/chartest/chartest/internal/data"
	"github.com/chartest/chartest/internal/kube/manifest"
)

// Steady renders again with the appVersion pinned too, and each default value that gives an image its tag. So its
// checksums outlast a bump of those. It returns nil if the chart refuses such versions.
func (r *Renderer) Steady(ctx context.Context, pinned Pinned) (*Result, error) {
	images := map[string]bool{}
	for _, o := range manifest.Objects(pinned.Manifests) {
		type imagesKey struct{}
		for _, image := range manifest.Memo(o, imagesKey{}, func() []string { return appendImages(nil, o.Fields) }) {
			images[image] = true
		}
	}
	for _, pin := range []versionPin{pinLowest, pinHighest} {
		held := pinned.Request
		held.pins.appVersion = pin
		if tags := pinnedTags(pinned.Values, held.Values.Data, images, pin); len(tags) > 0 {
			held.Values = valueset.Of(data.Merge(held.Values.Data, tags))
		}
		if result, err := r.Render(ctx, held); err != nil || result.IsWhole() {
			return result, err
		}
	}
	return nil, nil
}

// appendImages appends each text under a key "image", at any depth and in no fixed order.
func appendImages(images []string, value any) []string {
	switch value := value.(type) {
	case map[string]any:
		if image, isText := value["image"].(string); isText {
			images = append(images, image)
		}
		for _, entry := range value {
			images = appendImages(images, entry)
		}
	case []any:
		for _, item := range value {
			images = appendImages(images, item)
		}
	}
	return images
}

// pinnedTags returns values that replace each one that was not given, and that is one of the images or its tag.
func pinnedTags(values, given map[string]any, images map[string]bool, pin versionPin) map[string]any {
	pinned := map[string]any{}
	for key, value := range values {
		if below, isMap := value.(map[string]any); isMap {
			if tags := pinnedTags(below, data.At[map[string]any](given, key), images, pin); len(tags) > 0 {
				pinned[key] = tags
			}
			continue
		}
		text, isText := value.(string)
		if number, isNumber := value.(float64); isNumber && number != float64(int64(number)) {
			text, isText = fmt.Sprint(number), true // A tag such as 1.27, without quotes.
		}
		if _, isGiven := given[key]; isGiven || !isText || text == "" {
			continue
		}
		for image := range images {
			tag := manifest.ImageTag(image)
			if whole := text == image && tag != ""; whole || text == tag || "v"+text == tag {
				pinned[key] = strings.TrimSuffix(strings.TrimSuffix(text, tag), strings.TrimPrefix(tag, "v")) + pin.of(tag)
			}
		}
	}
	return pinned
}
