package rewrite

import (
	"crypto/rand"
	"strings"
	"sync"
	"text/template/parse"
)

// A template that must run may be a few actions and a CRD of a megabyte, which the engine would copy for each render.
// So where such a text goes straight into the output, the template prints a mark, and the text is put in afterwards.
// Equal outputs then share one string.

const longText = 16 << 10

// mark stands before and after the site of a text. No chart can know it.
var mark = sync.OnceValue(rand.Text)

// longTexts returns the long texts that a file's body prints at most once, by their offsets.
func longTexts(source *Source) map[parse.Pos]string {
	texts := map[parse.Pos]string{}
	var collect func(*parse.ListNode)
	collect = func(list *parse.ListNode) {
		if list == nil {
			return
		}
		for _, node := range list.Nodes {
			switch node := node.(type) {
			case *parse.TextNode:
				if len(node.Text) >= longText {
					texts[node.Pos] = source.Text[node.Pos : int(node.Pos)+len(node.Text)]
				}
			case *parse.IfNode:
				collect(node.List)
				collect(node.ElseList)
			}
		}
	}
	if body := source.body(); body != nil {
		collect(body.Root)
	}
	return texts
}

// longTextOrMark gives the text itself once a file may be running for an include, which can look at it.
func (r *Runtime) longTextOrMark(argument string) string {
	if parseSite(argument).source == r.source && r.opened == 1 {
		return mark() + argument + mark()
	}
	return r.longText(argument)
}

func (r *Runtime) longText(argument string) string {
	at := parseSite(argument)
	text := r.program.longTexts[at.source]()[parse.Pos(at.offset)]
	if r.mode.LF {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

type outputKey struct {
	mode    Mode
	printed string
}

// output turns what a template printed into what Helm returns for it.
func (r *Runtime) output(printed string) string {
	if r.opened == 0 {
		return blanked(printed)
	}
	key := outputKey{r.mode, printed}
	text, found := r.program.outputs.Load(key)
	if !found {
		pieces := strings.Split(printed, mark())
		for i := 1; i < len(pieces); i += 2 {
			pieces[i] = r.longText(pieces[i])
		}
		text = blanked(strings.Join(pieces, ""))
		r.program.outputs.Store(key, len(printed)+len(text), text)
	}
	return text
}

// blanked leaves out what text/template prints for a missing value, as Helm does.
func blanked(text string) string { return strings.ReplaceAll(text, "<no value>", "") }
