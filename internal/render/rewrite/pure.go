package rewrite

import (
	"slices"
	"strings"
)

// pureFunctions change nothing, and give a result that follows from the content of their arguments. Some return a part
// of an argument, which is harmless among functions that change nothing. Any other function counts as impure.
//
// Some are left out on purpose: set, unset and the merges change a dict, sortAlpha changes a list of strings,
// slice sees past the end of a list, lookup sees the cluster, and call runs anything.
//
// The reader follows include, and the Runtime watches tpl. Output is reused only in Mode.Seeded, in which keys and
// values have an order.
var pureFunctions = strings.Fields(`
	and or not eq ne lt le gt ge len index print printf println html js urlquery
	include tpl required fail
	default empty coalesce all any ternary
	typeOf typeIs typeIsLike kindOf kindIs deepEqual deepCopy mustDeepCopy
	toYaml toYamlPretty fromYaml fromYamlArray toToml fromToml mustToYaml mustToToml
	toJson toPrettyJson toRawJson mustToJson mustToPrettyJson mustToRawJson fromJson mustFromJson fromJsonArray
	abbrev abbrevboth trunc trim trimAll trimSuffix trimPrefix upper lower title untitle substr repeat nospace initials
	swapcase snakecase camelcase kebabcase wrap wrapWith contains hasPrefix hasSuffix quote squote cat indent nindent
	replace plural toString toStrings split splitList splitn join
	sha1sum sha256sum sha512sum adler32sum b64enc b64dec b32enc b32dec
	regexMatch regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit regexQuoteMeta
	mustRegexMatch mustRegexFind mustRegexFindAll mustRegexReplaceAll mustRegexReplaceAllLiteral mustRegexSplit
	base dir clean ext isAbs urlParse urlJoin semver semverCompare
	atoi int int64 float64 toDecimal seq until untilStep
	add add1 sub div mod mul max min addf add1f subf divf mulf maxf minf ceil floor round
	dict get hasKey pluck pick omit dig keys values
	list tuple append push prepend concat first rest last initial reverse uniq without has compact chunk
	mustAppend mustPush mustPrepend mustFirst mustRest mustLast mustInitial mustReverse mustUniq mustWithout mustHas
	mustCompact mustChunk
`)

func isPure(function string) bool { return slices.Contains(pureFunctions, function) }
